//! Makes outputs that are very likely wrong, from one that is right.

use crate::evaluation::compare::Tokens;

const JUNK: &[u8] = b"#junk? ~!\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Junk,
    /// Laid out like the right output, so only a checker that judges its content can reject it.
    Altered,
}

pub(super) struct WrongOutput {
    pub kind: Kind,
    pub text: Vec<u8>,
}

/// Numbers move both ways, for a checker that wants "at least" or "at most", and also far, for one
/// that has a tolerance.
#[derive(Clone, Copy)]
enum Change {
    Up,
    Down,
    Far,
}

pub(super) fn wrong_outputs(right: &[u8]) -> Vec<WrongOutput> {
    let junk = WrongOutput { kind: Kind::Junk, text: JUNK.to_vec() };
    let Some(last) = Tokens::new(right).count().checked_sub(1) else { return vec![junk] };
    let altered = |text| WrongOutput { kind: Kind::Altered, text };
    vec![
        WrongOutput { kind: Kind::Empty, text: Vec::new() },
        // An earlier token may be a count, and the output would no longer parse with another.
        altered(alter_from(right, last, Change::Up)),
        altered(alter_from(right, 0, Change::Down)),
        altered(alter_from(right, 0, Change::Far)),
        junk,
    ]
}

/// Changes the tokens from the one with index `first` on, and keeps the lines.
fn alter_from(right: &[u8], first: usize, change: Change) -> Vec<u8> {
    let mut text = Vec::with_capacity(right.len());
    let mut index = 0;
    for line in right.trim_ascii_end().split(|&byte| byte == b'\n') {
        let mut tokens = Vec::new();
        for token in Tokens::new(line) {
            tokens.push(if index < first { token.to_vec() } else { alter(token, change) });
            index += 1;
        }
        text.extend(tokens.join(&b' '));
        text.push(b'\n');
    }
    text
}

fn alter(token: &[u8], change: Change) -> Vec<u8> {
    const FAR: i32 = 1000;
    const OPPOSITES: [[&str; 2]; 3] = [["YES", "NO"], ["Yes", "No"], ["yes", "no"]];
    let word = str::from_utf8(token).unwrap_or_default();
    if let Ok(integer) = word.parse::<i64>().map(i128::from) {
        let altered = match change {
            Change::Up => integer + 1,
            Change::Down => integer - 1,
            Change::Far => 2 * integer.abs() + i128::from(FAR),
        };
        return altered.to_string().into_bytes();
    }
    if let Ok(decimal) = word.parse::<f64>()
        && word.contains('.')
    {
        let altered = match change {
            Change::Up => decimal + 1.0,
            Change::Down => decimal - 1.0,
            Change::Far => 2.0 * decimal.abs() + f64::from(FAR),
        };
        return format!("{altered:.6}").into_bytes();
    }
    if let Some([yes, no]) = OPPOSITES.into_iter().find(|pair| pair.contains(&word)) {
        return if word == yes { no.into() } else { yes.into() };
    }
    token.iter().map(|&byte| next_of_its_kind(byte)).collect()
}

fn next_of_its_kind(byte: u8) -> u8 {
    match byte {
        b'9' => b'1',
        b'z' => b'a',
        b'Z' => b'A',
        _ if byte.is_ascii_alphanumeric() => byte + 1,
        b'.' => b'#',
        _ => b'.',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn altered_outputs_keep_the_layout() {
        let outputs = wrong_outputs(b"YES\n2 0.5\naz .#\n7\n");
        let texts: Vec<_> = outputs.iter().map(|it| str::from_utf8(&it.text).unwrap()).collect();
        assert_eq!(texts[1], "YES\n2 0.5\naz .#\n8\n");
        assert_eq!(texts[2], "NO\n1 -0.500000\nba #.\n6\n");
        assert_eq!(texts[3], "NO\n1004 1001.000000\nba #.\n1014\n");
    }

    #[test]
    fn an_empty_output_is_not_wrong_where_the_right_one_is_blank() {
        let kinds: Vec<_> = wrong_outputs(b" \n").iter().map(|output| output.kind).collect();
        assert_eq!(kinds, [Kind::Junk]);
    }
}
