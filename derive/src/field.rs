//! The code that reads one field.
//!
//! An attribute applies to the outermost part of the type that it fits. So the type is taken apart
//! as it is written, for as long as some attribute is left.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Field, GenericArgument, PathArguments, Type};

use crate::attributes::{self, FieldOptions};
use crate::source;

enum TypeKind<'t> {
    List(&'t Type),
    Array(&'t Type),
    Option(&'t Type),
    Box(&'t Type),
    String,
    Char,
    Other,
}

/// An expression of type `Result<FIELD, Invalid>`.
pub fn read(field: &Field) -> syn::Result<TokenStream> {
    let options = attributes::field_options(&field.attrs)?;
    if let Some(with) = &options.with {
        if options.range.is_some() || options.len.is_some() || options.alphabet.is_some() {
            return Err(syn::Error::new_spanned(
                with,
                "`with` cannot be combined with other options",
            ));
        }
        let source = source();
        let ty = &field.ty;
        return Ok(quote!(::duipai::macro_support::call::<#ty>(#source, #with)));
    }
    // Values of one name are drawn alike within a case, which makes equal keys likely. So fields
    // without a name are named after their type.
    let name = match &field.ident {
        Some(ident) => ident.unraw().to_string(),
        None => field.ty.to_token_stream().to_string().replace(' ', ""),
    };
    read_type(&field.ty, &name, options)
}

fn read_type(ty: &Type, name: &str, mut options: FieldOptions) -> syn::Result<TokenStream> {
    let source = source();
    let support = quote!(::duipai::macro_support);
    if options.range.is_none() && options.len.is_none() && options.alphabet.is_none() {
        return Ok(
            quote_spanned!(ty.span()=> <#ty as ::duipai::FromSource>::from_field(#source, #name)),
        );
    }
    let read = match kind_of(ty) {
        TypeKind::List(item) => {
            let len = lengths(options.len.take());
            let item = read_type(item, name, options)?;
            return Ok(quote!(#support::list(#source, #name, #len, |#source| #item)));
        }
        TypeKind::Array(item) => {
            let item = read_type(item, name, options)?;
            return Ok(quote!(#support::array(#source, |#source| #item)));
        }
        TypeKind::Option(inner) => {
            let inner = read_type(inner, name, options)?;
            return Ok(quote!(#support::option(#source, #name, |#source| #inner)));
        }
        TypeKind::Box(inner) => {
            let inner = read_type(inner, name, options)?;
            return Ok(quote!(#inner.map(::std::boxed::Box::new)));
        }
        TypeKind::String => {
            let len = lengths(options.len.take());
            let alphabet = match options.alphabet.take() {
                Some(alphabet) => quote!(::core::option::Option::Some(#alphabet)),
                None => quote!(::core::option::Option::None),
            };
            quote!(#support::string(#source, #name, #len, #alphabet))
        }
        TypeKind::Char => {
            let alphabet = options.alphabet.take();
            quote!(#support::letter(#source, #name, #alphabet))
        }
        TypeKind::Other => {
            let range = options.range.take();
            quote_spanned!(ty.span()=> <#ty as #support::InRange>::in_range(#source, #name, #range))
        }
    };
    refuse_unused(options)?;
    Ok(read)
}

fn lengths(len: Option<Expr>) -> TokenStream {
    len.map_or_else(|| quote!(..), ToTokens::into_token_stream)
}

fn refuse_unused(options: FieldOptions) -> syn::Result<()> {
    let unused = [
        (options.len, "`len` is for a `Vec`, a `VecDeque` or a `String`"),
        (options.alphabet, "`alphabet` is for a `String` or a `char`"),
        (options.range, "`range` is for an integer or a float"),
    ];
    for (option, rule) in unused {
        if let Some(option) = option {
            return Err(syn::Error::new_spanned(
                option,
                format!("{rule}; for other types, use `with`"),
            ));
        }
    }
    Ok(())
}

fn kind_of(ty: &Type) -> TypeKind<'_> {
    let segment = match ty {
        Type::Array(array) => return TypeKind::Array(&array.elem),
        Type::Group(group) => return kind_of(&group.elem),
        Type::Paren(inner) => return kind_of(&inner.elem),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let Some(segment) = segment else { return TypeKind::Other };
    let argument = match &segment.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    };
    match (segment.ident.to_string().as_str(), argument) {
        ("Vec" | "VecDeque", Some(GenericArgument::Type(item))) => TypeKind::List(item),
        ("Option", Some(GenericArgument::Type(inner))) => TypeKind::Option(inner),
        ("Box", Some(GenericArgument::Type(inner))) => TypeKind::Box(inner),
        ("String", None) => TypeKind::String,
        ("char", None) => TypeKind::Char,
        _ => TypeKind::Other,
    }
}
