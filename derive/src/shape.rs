//! The code that reads a whole struct or enum.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{DataEnum, Fields, Ident, Variant};

use crate::{attributes, field, source};

/// A block that reads the fields in order and gives them to `constructor`. Each is put in a
/// variable of its own name, so that the attributes of later fields can use it.
pub fn read_fields(constructor: &TokenStream, fields: &Fields) -> syn::Result<TokenStream> {
    let mut statements = Vec::new();
    let mut variables = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let variable = field.ident.clone().unwrap_or_else(|| format_ident!("field_{index}"));
        let ty = &field.ty;
        let read = field::read(field)?;
        statements.push(quote!(let #variable: #ty = #read?;));
        variables.push(variable);
    }
    let value = match fields {
        Fields::Named(_) => quote!(#constructor { #(#variables),* }),
        Fields::Unnamed(_) => quote!(#constructor(#(#variables),*)),
        Fields::Unit => quote!(#constructor),
    };
    Ok(quote!({
        #(#statements)*
        ::core::result::Result::Ok(#value)
    }))
}

/// An expression that reads the name of a variant, and then its fields.
pub fn read_variant(name: &Ident, data: &DataEnum) -> syn::Result<TokenStream> {
    // Generation ends a recursion by taking the first variant, so those that may recurse go last.
    let mut variants: Vec<_> = data.variants.iter().collect();
    let own_names = ["Self", &name.to_string()];
    variants.sort_by_key(|variant| {
        (mentions(variant, &own_names), mentions(variant, &["Box", "Rc", "Arc"]))
    });
    let Some(last) = variants.len().checked_sub(1) else {
        return Err(syn::Error::new_spanned(name, "an enum without variants has no value"));
    };

    let mut words = Vec::new();
    let mut weights = Vec::new();
    let mut arms = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        let ident = &variant.ident;
        words.push(ident.unraw().to_string());
        weights.push(attributes::variant_weight(&variant.attrs)?);
        let pattern = if index == last { quote!(_) } else { quote!(#index) };
        let read = read_fields(&quote!(Self::#ident), &variant.fields)?;
        arms.push(quote!(#pattern => #read));
    }
    let source = source();
    let name = name.unraw().to_string();
    let choice = if weights.iter().all(Option::is_none) {
        quote!(#source.token(#name, &[#(#words),*]))
    } else {
        let weights = weights.iter().map(|weight| weight.unwrap_or(1));
        quote!(#source.weighted(#name, &[#((#weights, #words)),*]))
    };
    Ok(quote!(match #choice? { #(#arms)* }))
}

/// Whether one of `names` is in the type of a field.
fn mentions(variant: &Variant, names: &[&str]) -> bool {
    variant.fields.iter().any(|field| has_name(field.ty.to_token_stream(), names))
}

fn has_name(tokens: TokenStream, names: &[&str]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.iter().any(|name| ident == name),
        TokenTree::Group(group) => has_name(group.stream(), names),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
