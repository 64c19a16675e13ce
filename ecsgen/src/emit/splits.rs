//! Split components: their columns, and taking a value apart and putting it together.

use proc_macro2::TokenStream;

use super::Emitter;
use super::data::{glam_from_array, tuple};
use super::names::Namer;
use super::print::{expression_text, type_text};
use super::tokens::{braced, field_value, nested, number, verbatim};
use crate::model::{ComponentId, Member, Split, Step, identifier};
use crate::template::quote;

impl Emitter<'_> {
    /// The struct with a slice for each lane, if the component is split.
    pub fn split_columns(&self, id: ComponentId) -> Option<TokenStream> {
        let (split, name, ty) =
            (self.plan.layouts[id].split.as_ref()?, &self.model.components[id].header.name, self.component_type(id));
        let (lanes, mut namer) = (split.lanes(), Namer::new(&[]));
        let types = Vec::from_iter(lanes.iter().map(|(_, ty)| self.types().ty(ty)));
        let names = Vec::from_iter(lanes.iter().map(|(path, _)| namer.fresh(&lane_name("", path))));
        let fields = names.iter().zip(&types).map(|(name, ty)| format!("{name}: {}", type_text(ty)));
        let whole = self.assemble(&ty, split, &mut names.iter().map(|name| quote!(#name)));
        let parts = (!split.is_pattern()).then(|| nested(lanes.iter().map(|(path, _)| part(&quote!(it), path))));
        let parts = parts.map_or(String::new(), |parts| format!("\n    it => {};", expression_text(&parts)));
        Some(verbatim(&format!(
            "rt::split! {{\n    /// The columns of `{name}`, one for each field.\n{}\n    {} = ({});\n    {} = {};{parts}\n}}",
            braced(1, &format!("pub struct {}", name.camel()), fields),
            type_text(&ty),
            expression_text(&whole),
            type_text(&nested(types.iter().map(|ty| quote!(rt::Lane<#ty>)))),
            expression_text(&nested(&names)),
        )))
    }

    /// A value of the item whose type is `own`, from an expression for each of its lanes.
    pub fn assemble(
        &self,
        own: &TokenStream,
        shape: &Split,
        lanes: &mut impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let mut each =
            |shapes: &[Split]| -> Vec<_> { shapes.iter().map(|shape| self.assemble(own, shape, lanes)).collect() };
        match shape {
            Split::Array(items) => {
                let items = each(items);
                quote!([#(#items),*])
            }
            Split::Tuple(items) => tuple(each(items)),
            Split::Floats(glam, _) => {
                let floats = Vec::from_iter(lanes.take(glam.len));
                glam_from_array(glam, &quote!([#(#floats),*]))
            }
            Split::Lane(_) => lanes.next().unwrap_or_default(),
            Split::Newtype(inner) => {
                let inner = self.assemble(own, inner, lanes);
                quote!(#own(#inner))
            }
            Split::Struct(ty, members) => {
                let ty = ty.as_ref().map_or_else(|| own.clone(), |ty| self.types().ty(ty));
                let member =
                    |Member { step, shape }: &Member| field_value(&accessor(step), &self.assemble(own, shape, lanes));
                let members: Vec<_> = members.iter().map(member).collect();
                quote!(#ty { #(#members),* })
            }
        }
    }
}

fn accessor(step: &Step) -> TokenStream {
    let name = match step {
        Step::Field(name) => name.snake(),
        Step::ForeignField(name) => identifier(name),
        Step::Inner => return quote!(0),
        Step::Index(position) | Step::Position(position) => {
            return quote::ToTokens::into_token_stream(number(*position));
        }
    };
    quote!(#name)
}

/// The part of `whole` that `path` leads to.
pub fn part(whole: &TokenStream, path: &[Step]) -> TokenStream {
    path.iter().fold(whole.clone(), |value, step| {
        let accessor = accessor(step);
        if matches!(step, Step::Index(_)) { quote!(#value[#accessor]) } else { quote!(#value.#accessor) }
    })
}

/// Such as `position_x` or, with no prefix, `x`.
pub fn lane_name(prefix: &str, path: &[Step]) -> String {
    let steps = path.iter().filter_map(|step| match step {
        Step::Field(name) => Some(name.snake_text()),
        Step::ForeignField(name) => Some(heck::ToSnakeCase::to_snake_case(name.as_str())),
        Step::Inner => None,
        Step::Index(position) | Step::Position(position) => Some(position.to_string()),
    });
    let name =
        [prefix.to_owned()].into_iter().chain(steps).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("item_{name}").trim_end_matches('_').into()
    }
}
