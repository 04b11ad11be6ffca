//! Reads `#[duipai(...)]`.

use quote::ToTokens;
use syn::{Attribute, Expr, LitInt, RangeLimits};

#[derive(Default)]
pub struct FieldOptions {
    pub range: Option<Expr>,
    pub len: Option<Expr>,
    pub alphabet: Option<Expr>,
    pub with: Option<Expr>,
}

fn ours(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("duipai"))
}

pub fn refuse_any(attributes: &[Attribute]) -> syn::Result<()> {
    match ours(attributes).next() {
        Some(attribute) => {
            Err(syn::Error::new_spanned(attribute, "this goes on a field or a variant"))
        }
        None => Ok(()),
    }
}

pub fn field_options(attributes: &[Attribute]) -> syn::Result<FieldOptions> {
    let mut options = FieldOptions::default();
    for attribute in ours(attributes) {
        attribute.parse_nested_meta(|meta| {
            let name = meta.path.get_ident().map(ToString::to_string).unwrap_or_default();
            let option = match name.as_str() {
                "range" => &mut options.range,
                "len" => &mut options.len,
                "alphabet" => &mut options.alphabet,
                "with" => &mut options.with,
                _ => return Err(meta.error("a field takes `range`, `len`, `alphabet` or `with`")),
            };
            if option.is_some() {
                return Err(meta.error("this is given twice"));
            }
            let value = meta.value()?.parse()?;
            if is_empty_range(&value) {
                return Err(syn::Error::new_spanned(value, "this range is empty"));
            }
            *option = Some(value);
            Ok(())
        })?;
    }
    Ok(options)
}

/// Whether it is a range of integer literals with no value. That would make every input with this
/// field illegal, and so leave a variant untested.
fn is_empty_range(value: &Expr) -> bool {
    let Expr::Range(range) = value else { return false };
    let integer = |bound: &Option<Box<Expr>>| {
        bound.to_token_stream().to_string().replace([' ', '_'], "").parse::<i128>().ok()
    };
    let (Some(start), Some(end)) = (integer(&range.start), integer(&range.end)) else {
        return false;
    };
    start > end || (start == end && matches!(range.limits, RangeLimits::HalfOpen(_)))
}

pub fn variant_weight(attributes: &[Attribute]) -> syn::Result<Option<u32>> {
    let mut weight = None;
    for attribute in ours(attributes) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("weight") {
                return Err(
                    meta.error("a variant takes only `weight`; the others go on its fields")
                );
            }
            weight = Some(meta.value()?.parse::<LitInt>()?.base10_parse()?);
            if weight == Some(0) {
                return Err(meta.error("a weight is at least 1"));
            }
            Ok(())
        })?;
    }
    Ok(weight)
}
