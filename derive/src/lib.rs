//! The derive of `duipai::FromSource`. Use it through the `duipai` crate, which documents it.
//!
//! The code that it writes only calls `duipai::macro_support`, where the work is done.

mod attributes;
mod field;
mod shape;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{DeriveInput, Ident, parse_quote};

/// Implements `FromSource` for a struct or an enum. See that trait for the attributes.
#[proc_macro_derive(FromSource, attributes(duipai))]
pub fn derive_from_source(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let mut input: DeriveInput = syn::parse2(input)?;
    attributes::refuse_any(&input.attrs)?;
    let body = match &input.data {
        syn::Data::Struct(data) => shape::read_fields(&quote!(Self), &data.fields)?,
        syn::Data::Enum(data) => shape::read_variant(&input.ident, data)?,
        syn::Data::Union(_) => {
            return Err(syn::Error::new_spanned(&input.ident, "a union has no format"));
        }
    };
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::duipai::FromSource));
    }
    let (parameters, arguments, conditions) = input.generics.split_for_impl();
    let name = &input.ident;
    let source = source();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters ::duipai::FromSource for #name #arguments #conditions {
            fn from_source(
                #source: &mut ::duipai::Source<'_>,
            ) -> ::core::result::Result<Self, ::duipai::Invalid> {
                ::duipai::macro_support::derived(#source, |#source| #body)
            }
        }
    })
}

/// The variable that holds the source. Its span keeps it apart from a field of the same name.
fn source() -> Ident {
    Ident::new("source", Span::mixed_site())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_that_would_have_no_effect_is_refused() {
        for (input, fault) in [
            ("struct S(#[duipai(len = 0..=3)] u8);", "`len` is for"),
            ("struct S(#[duipai(range = 0..=3)] String);", "`range` is for"),
            ("struct S(#[duipai(alphabet = \"ab\")] Vec<u8>);", "`alphabet` is for"),
            ("struct S(#[duipai(with = f, len = 0..=3)] Vec<u8>);", "`with` cannot"),
            ("struct S(#[duipai(length = 0..=3)] Vec<u8>);", "a field takes"),
            ("struct S(#[duipai(len = 0..=3, len = 1..=2)] Vec<u8>);", "given twice"),
            ("#[duipai(len = 0..=3)] struct S(Vec<u8>);", "goes on a field"),
            ("enum E { #[duipai(range = 0..=3)] A(u8) }", "a variant takes"),
            ("enum E { #[duipai(weight = 0)] A }", "at least 1"),
            ("struct S(#[duipai(range = 5..5)] u8);", "is empty"),
            ("struct S(#[duipai(range = -1..=-9)] i8);", "is empty"),
            ("enum E {}", "no value"),
        ] {
            let error = expand(input.parse().unwrap()).unwrap_err().to_string();
            assert!(error.contains(fault), "{input}: {error}");
        }
    }
}
