//! Rewrites the syntax tree of a spec to keep the bounds of one subtask.
//!
//! A bound is put into the range of its value, so that `n: 1..2e5` with `n <= 1000` is sampled just as
//! `n: 1..1000` is. Any other condition becomes a `where` or a `require`.

use super::mistake::{Checked, mistake, suggestion};
use super::subtask_parser::Narrowing;
use super::symbol::{Comparator, Symbol};
use super::syntax::{Declaration, Form, SpecStatement, Term, Word};

pub(super) fn narrowed(
    statements: &[SpecStatement],
    narrowings: &[Narrowing],
) -> Checked<Vec<SpecStatement>> {
    let mut statements = statements.to_vec();
    for narrowing in narrowings {
        match narrowing {
            Narrowing::Declaration(new) => redeclare(&mut statements, new)?,
            Narrowing::Condition(call @ Term { form: Form::Call(name, _), .. }) => {
                replace_call(&mut statements, name, call)?;
            }
            Narrowing::Condition(condition) => {
                for part in parts_of(condition) {
                    add_condition(&mut statements, part);
                }
            }
        }
    }
    Ok(statements)
}

/// In the order of the input, each with whether it is one value that is read once.
fn declarations(statements: &mut [SpecStatement]) -> Vec<(&mut Declaration, bool)> {
    let mut found = Vec::new();
    for statement in statements {
        let blocks = match statement {
            SpecStatement::Line(line) => {
                let is_alone = line.declarations.iter().all(|it| it.name.is_some());
                found.extend(line.declarations.iter_mut().map(|it| {
                    let is_single = is_alone && it.dimensions.is_empty();
                    (it, is_single)
                }));
                continue;
            }
            SpecStatement::Repeat { body, .. } | SpecStatement::Choose { branches: body, .. } => {
                vec![body]
            }
            SpecStatement::If { then, otherwise, .. } => vec![then, otherwise],
            SpecStatement::Let(_) | SpecStatement::Assign(_) | SpecStatement::Require(_) => {
                continue;
            }
        };
        found.extend(blocks.into_iter().flat_map(|it| declarations(it)).map(|(it, _)| (it, false)));
    }
    found
}

fn name_of(declaration: &Declaration) -> &str {
    declaration.name.as_ref().map_or("", |name| &name.text)
}

/// The options of both hold, and so do both ranges.
fn redeclare(statements: &mut [SpecStatement], new: &Declaration) -> Checked<()> {
    let mut all = declarations(statements);
    if !all.iter().any(|(old, _)| name_of(old) == name_of(new)) {
        let hint = suggestion(name_of(new), all.iter().map(|(old, _)| name_of(old)));
        let span = new.name.as_ref().map_or(new.domain.span, |name| name.span);
        let hint = hint.unwrap_or_else(|| "a subtask only narrows the values above".to_owned());
        return mistake(span, "the input has no value of this name", hint);
    }
    for (old, _) in all.iter_mut().filter(|(old, _)| name_of(old) == name_of(new)) {
        match (old.domain.as_range(), new.domain.as_range()) {
            (Some(_), Some((lo, hi))) => {
                tighten(&mut old.domain, Comparator::AtLeast, lo);
                tighten(&mut old.domain, Comparator::AtMost, hi);
            }
            _ => old.domain = new.domain.clone(),
        }
        old.options.extend_from_slice(&new.options);
    }
    Ok(())
}

/// A tree or a graph has no name, so it is known by its kind.
fn replace_call(statements: &mut [SpecStatement], name: &Word, call: &Term) -> Checked<()> {
    let is_alike = |old: &Declaration| {
        old.name.is_none()
            && matches!(&old.domain.form, Form::Call(kind, _) if kind.text == name.text)
    };
    let mut all = declarations(statements);
    all.retain(|(old, _)| is_alike(old));
    let [(only, _)] = &mut all[..] else {
        let message = format!("the input does not have exactly one `{}`", name.text);
        return mistake(call.span, message, "a subtask has conditions, such as `n <= 1000`");
    };
    only.domain = call.clone();
    Ok(())
}

/// The conditions that make up `a and b`, or `1 <= x <= 9`.
fn parts_of(condition: &Term) -> Vec<Term> {
    match &condition.form {
        Form::Binary(Symbol::And, left, right) => [parts_of(left), parts_of(right)].concat(),
        Form::Binary(outer @ Symbol::Compare(_), left, right) => match &left.form {
            Form::Binary(Symbol::Compare(_), _, middle) => {
                let last = Term::binary(*outer, (**middle).clone(), (**right).clone());
                [parts_of(left), vec![last]].concat()
            }
            _ => vec![condition.clone()],
        },
        _ => vec![condition.clone()],
    }
}

/// The condition is about the last of its values to be read.
fn add_condition(statements: &mut Vec<SpecStatement>, condition: Term) {
    let mut all = declarations(statements);
    let last = all.iter().rev().find(|(it, _)| mentions(&condition, name_of(it)));
    let Some(name) = last.map(|(it, _)| name_of(it).to_owned()) else {
        return statements.push(SpecStatement::Require(condition));
    };
    all.retain(|(it, _)| name_of(it) == name);
    let mut needs_require = false;
    for (declaration, is_single) in all {
        match bound_on(&name, &condition)
            .filter(|(comparator, _)| can_tighten(declaration, *comparator))
        {
            Some((comparator, bound)) => tighten(&mut declaration.domain, comparator, bound),
            None if is_single => needs_require = true,
            None => {
                let key = Word { text: "where".to_owned(), span: condition.span };
                declaration.options.push(Term::keyed(key, condition.clone()));
            }
        }
    }
    if needs_require {
        statements.push(SpecStatement::Require(condition));
    }
}

/// The arguments of a call such as `sum(a)` do not count, as it is about all the values of that name.
fn mentions(term: &Term, name: &str) -> bool {
    match &term.form {
        Form::Name(found) => found == name,
        Form::Binary(_, left, right) => mentions(left, name) || mentions(right, name),
        Form::Call(function, arguments) if ["abs", "gcd"].contains(&function.text.as_str()) => {
            arguments.iter().any(|argument| mentions(argument, name))
        }
        _ => false,
    }
}

/// `(<=, 5)` for `name <= 5` and for `5 >= name`.
fn bound_on<'t>(name: &str, condition: &'t Term) -> Option<(Comparator, &'t Term)> {
    let Form::Binary(Symbol::Compare(comparator), left, right) = &condition.form else {
        return None;
    };
    let is_bounded_by = |value: &Term, bound| {
        matches!(&value.form, Form::Name(it) if it == name) && !mentions(bound, name)
    };
    if is_bounded_by(left, right) {
        return Some((*comparator, right));
    }
    let mirrored = match comparator {
        Comparator::Less => Comparator::Greater,
        Comparator::AtMost => Comparator::AtLeast,
        Comparator::Greater => Comparator::Less,
        Comparator::AtLeast => Comparator::AtMost,
        Comparator::Equal | Comparator::Unequal => *comparator,
    };
    is_bounded_by(right, left).then_some((mirrored, left))
}

/// A new lower bound would shift the values that a `step` allows.
fn can_tighten(declaration: &Declaration, comparator: Comparator) -> bool {
    let has_step = declaration
        .options
        .iter()
        .any(|it| matches!(&it.form, Form::Keyed(key, _) if key.text == "step"));
    match comparator {
        _ if declaration.domain.as_range().is_none() => false,
        Comparator::AtMost | Comparator::Less => true,
        Comparator::AtLeast | Comparator::Greater | Comparator::Equal => !has_step,
        Comparator::Unequal => false,
    }
}

fn tighten(range: &mut Term, comparator: Comparator, bound: &Term) {
    let Form::Binary(Symbol::Range, lo, hi) = &mut range.form else { return };
    let one = Term { form: Form::Number { digits: 1, scale: 0 }, span: bound.span };
    let moved = |by| Term::binary(by, bound.clone(), one.clone());
    let (least, most) = match comparator {
        Comparator::Less => (None, Some(moved(Symbol::Minus))),
        Comparator::AtMost => (None, Some(bound.clone())),
        Comparator::Greater => (Some(moved(Symbol::Plus)), None),
        Comparator::AtLeast => (Some(bound.clone()), None),
        Comparator::Equal => (Some(bound.clone()), Some(bound.clone())),
        Comparator::Unequal => (None, None),
    };
    if let Some(least) = least {
        **lo = tighter(lo, least, "max", |old, new| new >= old);
    }
    if let Some(most) = most {
        **hi = tighter(hi, most, "min", |old, new| new <= old);
    }
}

/// Of two constants one is chosen here. Other bounds are joined by `function`.
fn tighter(old: &Term, new: Term, function: &str, is_new_tighter: fn(f64, f64) -> bool) -> Term {
    match (constant(old), constant(&new)) {
        (Some(old_value), Some(new_value)) if is_new_tighter(old_value, new_value) => new,
        (Some(_), Some(_)) => old.clone(),
        _ => {
            let function = Word { text: function.to_owned(), span: new.span };
            Term { span: new.span, form: Form::Call(function, vec![old.clone(), new]) }
        }
    }
}

fn constant(term: &Term) -> Option<f64> {
    match &term.form {
        Form::Number { digits, scale: 0 } => Some(*digits as f64),
        Form::Long(digits) => digits.parse().ok(),
        Form::Binary(Symbol::Plus, left, right) => Some(constant(left)? + constant(right)?),
        Form::Binary(Symbol::Minus, left, right) => Some(constant(left)? - constant(right)?),
        Form::Binary(Symbol::Times, left, right) => Some(constant(left)? * constant(right)?),
        Form::Binary(Symbol::Power, left, right) => Some(constant(left)?.powf(constant(right)?)),
        _ => None,
    }
}
