//! Turns the lexemes of a spec into its syntax tree, by recursive descent.

use super::lexer::{Lexeme, LexemeKind};
use super::mistake::{Checked, Span, mistake};
use super::symbol::{Comparator, Symbol};
use super::syntax::{
    AssignOperator, Declaration, Dimension, Form, SpecLine, SpecStatement, StateAssignment, Term,
    Word,
};

const MAX_BLOCK_DEPTH: usize = 12;
/// The most operators, brackets and calls in one expression, which also bounds its depth.
const MAX_OPERATORS: usize = 200;
/// The options that are followed by a value.
const KEYS: [&str; 11] =
    ["each", "from", "step", "until", "once", "in", "where", "per", "width", "factors", "degree"];
/// The words that end the declarations of a line.
const LINE_ENDINGS: [&str; 2] = ["if", "then"];
const EQUALS: Symbol = Symbol::Compare(Comparator::Equal);

pub(super) struct SpecParser<'t> {
    /// What is not yet parsed. Nothing takes [`LexemeKind::End`], so this is never empty.
    rest: &'t [Lexeme],
    /// How many the current expression has had.
    operators: usize,
    /// Whether `in` belongs to the current expression, and does not start an option after it.
    is_in_condition: bool,
}

/// Looking at lexemes and taking them.
impl<'t> SpecParser<'t> {
    /// `lexemes` must end with [`LexemeKind::End`].
    pub fn new(lexemes: &'t [Lexeme]) -> Self {
        Self { rest: lexemes, operators: 0, is_in_condition: false }
    }

    pub fn is_at_subtask(&self) -> bool {
        let has_name = matches!(self.after_next(), LexemeKind::Name(_) | LexemeKind::Number { .. });
        self.next().kind.is_word("subtask") && has_name
    }

    pub fn next(&self) -> &'t Lexeme {
        &self.rest[0]
    }

    fn after_next(&self) -> &'t LexemeKind {
        self.rest.get(1).map_or(&LexemeKind::End, |lexeme| &lexeme.kind)
    }

    pub fn next_is(&self, symbol: Symbol) -> bool {
        self.next().kind == LexemeKind::Symbol(symbol)
    }

    pub fn advance(&mut self) -> Span {
        let span = self.next().span;
        self.rest = &self.rest[1..];
        span
    }

    pub fn take(&mut self, symbol: Symbol) -> Option<Span> {
        self.next_is(symbol).then(|| self.advance())
    }

    pub fn take_word(&mut self) -> Option<Word> {
        let LexemeKind::Name(text) = &self.next().kind else { return None };
        Some(Word { text: text.clone(), span: self.advance() })
    }

    pub fn take_keyword(&mut self, keyword: &str) -> Option<Span> {
        self.next().kind.is_word(keyword).then(|| self.advance())
    }

    pub fn skip_line_ends(&mut self) {
        while self.next().kind == LexemeKind::LineEnd {
            self.advance();
        }
    }

    /// Skips line ends, but only if what follows them is `wanted`.
    pub fn skip_line_ends_before(&mut self, wanted: impl Fn(&LexemeKind) -> bool) {
        let before = self.rest;
        self.skip_line_ends();
        if !wanted(&self.next().kind) {
            self.rest = before;
        }
    }

    /// Whether `name:` or `name[` comes next. Any word can be such a name, even a keyword.
    pub fn is_at_declared_name(&self) -> bool {
        matches!(self.next().kind, LexemeKind::Name(_))
            && matches!(self.after_next(), LexemeKind::Symbol(Symbol::Colon | Symbol::OpenBracket))
    }

    /// Whether a name and `=`, `+=` or `-=` come after this many lexemes.
    fn is_at_assignment(&self, skipped: usize) -> bool {
        let kind = |at: usize| self.rest.get(skipped + at).map(|lexeme| &lexeme.kind);
        let is = |at, symbol| kind(at) == Some(&LexemeKind::Symbol(symbol));
        let has_sign = is(1, Symbol::Plus) || is(1, Symbol::Minus);
        matches!(kind(0), Some(LexemeKind::Name(_))) && is(1 + usize::from(has_sign), EQUALS)
    }

    pub fn expected<T>(&self, wanted: &str, hint: &str) -> Checked<T> {
        let found = match &self.next().kind {
            LexemeKind::Number { .. } | LexemeKind::Long(_) => "a number".to_owned(),
            LexemeKind::Pattern(_) => "a regular expression".to_owned(),
            LexemeKind::Name(name) => format!("`{name}`"),
            LexemeKind::Text(text) => format!("{text:?}"),
            LexemeKind::Symbol(symbol) => format!("`{}`", symbol.text()),
            LexemeKind::LineEnd => "the end of the line".to_owned(),
            LexemeKind::End => "the end of the spec".to_owned(),
        };
        mistake(self.next().span, format!("expected {wanted}, found {found}"), hint)
    }

    pub fn expect(&mut self, symbol: Symbol, hint: &str) -> Checked<Span> {
        match self.take(symbol) {
            Some(span) => Ok(span),
            None => self.expected(&format!("`{}`", symbol.text()), hint),
        }
    }
}

/// Statements. `depth` is how many blocks are open.
impl SpecParser<'_> {
    pub fn statements(&mut self, depth: usize) -> Checked<Vec<SpecStatement>> {
        let mut statements = Vec::new();
        loop {
            self.skip_line_ends();
            let is_last = self.next_is(Symbol::CloseBrace) || (depth == 0 && self.is_at_subtask());
            if self.next().kind == LexemeKind::End || is_last {
                return Ok(statements);
            }
            statements.push(self.statement(depth)?);
            if self.next().kind != LexemeKind::LineEnd && !self.next_is(Symbol::CloseBrace) {
                let hint = "a line looks like `n: 1..100, a[n]: 0..9`; write products with `*`";
                return self.expected("`,` or the end of the line", hint);
            }
        }
    }

    fn block(&mut self, depth: usize) -> Checked<Vec<SpecStatement>> {
        self.skip_line_ends_before(|kind| *kind == LexemeKind::Symbol(Symbol::OpenBrace));
        let open = self.expect(Symbol::OpenBrace, "the lines of a block go between `{` and `}`")?;
        if depth == MAX_BLOCK_DEPTH {
            let message = format!("blocks nest more than {depth} deep");
            return mistake(open, message, "flatten the spec");
        }
        let statements = self.statements(depth + 1)?;
        match self.take(Symbol::CloseBrace) {
            Some(_) if statements.is_empty() => mistake(open, "this block is empty", "add a line"),
            Some(_) => Ok(statements),
            None => mistake(open, "this `{` is never closed", "end the block with `}`"),
        }
    }

    fn statement(&mut self, depth: usize) -> Checked<SpecStatement> {
        if self.is_at_declared_name() {
            self.line()
        } else if self.is_at_assignment(0) {
            self.assignment().map(SpecStatement::Assign)
        } else if self.is_at_assignment(1) && self.take_keyword("let").is_some() {
            self.assignment().map(SpecStatement::Let)
        } else if self.next().kind.is_word("let")
            && matches!(self.after_next(), LexemeKind::Name(_))
        {
            self.advance();
            self.advance();
            self.expected(
                "`=`",
                "`let` names one number or one set: `let size = 0`, `let live = {}`",
            )
        } else if self.take_keyword("repeat").is_some() {
            let dimension = self.dimension()?;
            let options = self.options()?;
            Ok(SpecStatement::Repeat { dimension, options, body: self.block(depth)? })
        } else if let Some(keyword) = self.take_keyword("choose") {
            Ok(SpecStatement::Choose { keyword, branches: self.block(depth)? })
        } else if self.take_keyword("if").is_some() {
            self.conditional(depth)
        } else if self.take_keyword("require").is_some() {
            Ok(SpecStatement::Require(self.condition()?))
        } else {
            self.line()
        }
    }

    /// What follows an `if`.
    fn conditional(&mut self, depth: usize) -> Checked<SpecStatement> {
        let condition = self.condition()?;
        let then = self.block(depth)?;
        self.skip_line_ends_before(|kind| kind.is_word("else"));
        let otherwise = if self.take_keyword("else").is_none() {
            Vec::new()
        } else if self.take_keyword("if").is_some() {
            vec![self.conditional(depth + 1)?]
        } else {
            self.block(depth)?
        };
        Ok(SpecStatement::If { condition, then, otherwise })
    }

    fn line(&mut self) -> Checked<SpecStatement> {
        let mut declarations = vec![self.declaration()?];
        while self.next_is(Symbol::Comma) || self.next_is(Symbol::Join) {
            let joins_previous = self.next_is(Symbol::Join);
            self.advance();
            declarations.push(Declaration { joins_previous, ..self.declaration()? });
        }
        let guard = self.take_keyword("if").map(|_| self.condition()).transpose()?;
        let mut assignments = Vec::new();
        if self.take_keyword("then").is_some() {
            assignments.push(self.assignment()?);
            while self.take(Symbol::Comma).is_some() {
                assignments.push(self.assignment()?);
            }
        }
        Ok(SpecStatement::Line(SpecLine { declarations, guard, assignments }))
    }

    fn assignment(&mut self) -> Checked<StateAssignment> {
        let hint = "write `size = 0`, `size += 1` or `live -= x`";
        let Some(target) = self.take_word() else { return self.expected("a name", hint) };
        let operator = if self.take(Symbol::Plus).is_some() {
            AssignOperator::Add
        } else if self.take(Symbol::Minus).is_some() {
            AssignOperator::Subtract
        } else {
            AssignOperator::Set
        };
        self.expect(EQUALS, hint)?;
        if self.take(Symbol::OpenBrace).is_none() {
            return Ok(StateAssignment { target, operator, value: Some(self.condition()?) });
        }
        self.expect(Symbol::CloseBrace, "a set starts empty, as `{}`; add to it with `+=`")?;
        Ok(StateAssignment { target, operator, value: None })
    }

    pub fn declaration(&mut self) -> Checked<Declaration> {
        let mut name = None;
        let mut dimensions = Vec::new();
        if self.is_at_declared_name() {
            name = self.take_word();
            while self.take(Symbol::OpenBracket).is_some() {
                dimensions.push(self.dimension()?);
                self.expect(Symbol::CloseBracket, "an array looks like `a[n]: 1..9`")?;
            }
            self.expect(Symbol::Colon, "say what the values are, as in `a[n]: 1..9`")?;
        }
        let domain = self.term()?;
        Ok(Declaration {
            name,
            dimensions,
            domain,
            options: self.options()?,
            joins_previous: false,
        })
    }

    fn dimension(&mut self) -> Checked<Dimension> {
        let index = if self.after_next().is_word("in") { self.take_word() } else { None };
        if index.is_some() {
            self.take_keyword("in");
        }
        let term = self.term()?;
        Ok(Dimension { index, term: self.with_step(term)? })
    }

    fn options(&mut self) -> Checked<Vec<Term>> {
        let mut options = Vec::new();
        while !LINE_ENDINGS.iter().any(|word| self.next().kind.is_word(word))
            && let Some(word) = self.take_word()
        {
            options.push(if word.text == "not" && self.take_keyword("in").is_some() {
                Term::keyed(Word { text: "not in".to_owned(), ..word }, self.term()?)
            } else if word.text == "where" {
                Term::keyed(word, self.condition()?)
            } else if KEYS.contains(&word.text.as_str()) {
                Term::keyed(word, self.term()?)
            } else {
                Term { form: Form::Name(word.text), span: word.span }
            });
        }
        Ok(options)
    }
}

/// Terms.
impl SpecParser<'_> {
    fn term(&mut self) -> Checked<Term> {
        self.operators = 0;
        self.is_in_condition = false;
        self.binary(0)
    }

    pub fn condition(&mut self) -> Checked<Term> {
        self.operators = 0;
        self.is_in_condition = true;
        self.binary(0)
    }

    /// Takes the next lexeme, and counts it against the expression's limit.
    fn advance_operator(&mut self) -> Checked<Span> {
        let span = self.advance();
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            let message = format!("this expression has more than {MAX_OPERATORS} operators");
            return mistake(span, message, "split or simplify it");
        }
        Ok(span)
    }

    /// An expression whose operators all have at least the precedence `lowest`.
    fn binary(&mut self, lowest: u8) -> Checked<Term> {
        let mut left = self.signed()?;
        loop {
            if let LexemeKind::Symbol(operator) = self.next().kind
                && let Some(precedence) = operator.precedence()
                && precedence >= lowest
            {
                self.advance_operator()?;
                left = Term::binary(operator, left, self.binary(precedence + 1)?);
            } else if self.is_at_membership()
                && !left.is_condition()
                && EQUALS.precedence() >= Some(lowest)
            {
                left = self.membership(left)?;
            } else {
                return Ok(left);
            }
        }
    }

    fn is_at_membership(&self) -> bool {
        let is_negated = self.next().kind.is_word("not") && self.after_next().is_word("in");
        self.is_in_condition && (self.next().kind.is_word("in") || is_negated)
    }

    fn membership(&mut self, member: Term) -> Checked<Term> {
        let is_member = self.take_keyword("not").is_none();
        self.advance_operator()?;
        let Some(set) = self.take_word() else {
            return self.expected("the name of a set", "for a range, write `1 <= x <= n`");
        };
        let span = member.span.to(set.span);
        Ok(Term { form: Form::Membership { member: Box::new(member), set, is_member }, span })
    }

    /// An atom or a power, with any signs before it.
    fn signed(&mut self) -> Checked<Term> {
        if let LexemeKind::Symbol(sign @ (Symbol::Minus | Symbol::Plus)) = self.next().kind {
            let span = self.advance_operator()?;
            let zero = Term { form: Form::Number { digits: 0, scale: 0 }, span };
            return Ok(Term::binary(sign, zero, self.signed()?));
        }
        let base = self.atom()?;
        if !self.next_is(Symbol::Power) {
            return Ok(base);
        }
        self.advance_operator()?;
        Ok(Term::binary(Symbol::Power, base, self.signed()?))
    }

    fn atom(&mut self) -> Checked<Term> {
        if let Some(name) = self.take_word() {
            return self.after_name(name);
        }
        match &self.next().kind {
            &LexemeKind::Number { digits, scale } => {
                Ok(Term { form: Form::Number { digits, scale }, span: self.advance() })
            }
            LexemeKind::Text(text) => {
                Ok(Term { form: Form::Text(text.clone()), span: self.advance() })
            }
            LexemeKind::Long(digits) => {
                Ok(Term { form: Form::Long(digits.clone()), span: self.advance() })
            }
            LexemeKind::Pattern(written) => {
                Ok(Term { form: Form::Pattern(written.clone()), span: self.advance() })
            }
            LexemeKind::Symbol(Symbol::OpenParen) => {
                let open = self.advance_operator()?;
                let inner = self.binary(0)?;
                let close = self.expect(Symbol::CloseParen, "close the bracket")?;
                Ok(Term { span: open.to(close), ..inner })
            }
            _ => self.expected("a number, a name or a quoted token", "a range looks like `1..2e5`"),
        }
    }

    /// An element, a call, or just the name.
    fn after_name(&mut self, name: Word) -> Checked<Term> {
        if self.next_is(Symbol::OpenBracket) {
            let (index, close) = self.index()?;
            if !self.next_is(Symbol::OpenBracket) {
                return Ok(Term { span: name.span.to(close), form: Form::Element(name, index) });
            }
            let (column, close) = self.index()?;
            Ok(Term { span: name.span.to(close), form: Form::Cell(name, index, column) })
        } else if self.next_is(Symbol::OpenParen) {
            self.advance_operator()?;
            let mut arguments = vec![self.argument()?];
            while self.next_is(Symbol::Comma) {
                self.advance_operator()?;
                arguments.push(self.argument()?);
            }
            let hint = "arguments are separated by commas and end with `)`";
            let close = self.expect(Symbol::CloseParen, hint)?;
            Ok(Term { span: name.span.to(close), form: Form::Call(name, arguments) })
        } else {
            Ok(Term { form: Form::Name(name.text), span: name.span })
        }
    }

    /// `[i]`, with the span of its closing bracket.
    fn index(&mut self) -> Checked<(Box<Term>, Span)> {
        self.advance_operator()?;
        let index = self.binary(0)?;
        Ok((Box::new(index), self.expect(Symbol::CloseBracket, "close the bracket")?))
    }

    /// A length, with the `step` that may follow it.
    fn with_step(&mut self, length: Term) -> Checked<Term> {
        if !self.next().kind.is_word("step") {
            return Ok(length);
        }
        self.advance_operator()?;
        let step = self.binary(0)?;
        let span = length.span.to(step.span);
        Ok(Term { form: Form::Stepped(Box::new(length), Box::new(step)), span })
    }

    fn argument(&mut self) -> Checked<Term> {
        // A value may be called `from` too, so a key is only one if a term follows it.
        let term_follows = match self.after_next() {
            LexemeKind::Symbol(symbol) => *symbol == Symbol::OpenParen,
            _ => true,
        };
        if term_follows
            && KEYS.iter().any(|key| self.next().kind.is_word(key))
            && let Some(key) = self.take_word()
        {
            return Ok(Term::keyed(key, self.binary(0)?));
        }
        let term = self.binary(0)?;
        self.with_step(term)
    }
}
