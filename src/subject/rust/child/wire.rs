//! The messages between a campaign and its child process.
//!
//! The child's replies share a pipe with whatever the test prints, so each message starts with a
//! line that nothing else has. Its fields follow, each after its length.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use super::outcome_fields;
use crate::evaluation::Evaluation;

const MARKER: &[u8] = b"\0duipai message\0\n";
/// How much of the other text before a message is kept.
const MAX_KEPT_BYTES: usize = 8 << 10;

/// Asks the child to evaluate one input.
pub(super) struct ChildRequest {
    pub input: Vec<u8>,
    pub should_judge: bool,
    pub time_limit: Duration,
}

pub(super) enum ChildReply {
    /// The child has reached its campaign.
    Ready,
    /// The solver has returned, so a crash from now on is the judge's.
    Judging,
    Evaluated(Box<Evaluation>),
    SolverHung,
    JudgeHung,
    Failed(String),
}

impl ChildRequest {
    pub fn send(&self, out: &mut impl Write) -> io::Result<()> {
        send(out, &[&self.input, &[self.should_judge.into()], &nanos(self.time_limit)])
    }

    /// `None` once the parent has gone.
    pub fn receive(from: &mut impl BufRead) -> Option<Self> {
        let [input, should_judge, time_limit] = receive(from, &mut Vec::new())?.try_into().ok()?;
        Some(Self { input, should_judge: should_judge == [1], time_limit: duration(&time_limit)? })
    }
}

impl ChildReply {
    pub fn send(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Ready => send(out, &[b"ready"]),
            Self::Judging => send(out, &[b"judging"]),
            Self::Evaluated(evaluation) => send_evaluation(out, evaluation),
            Self::SolverHung => send(out, &[b"solver hung"]),
            Self::JudgeHung => send(out, &[b"judge hung"]),
            Self::Failed(message) => send(out, &[b"failed", message.as_bytes()]),
        }
    }

    /// `None` if the child has ended. The end of what it printed is added to `printed`.
    pub fn receive(from: &mut impl BufRead, printed: &mut Vec<u8>) -> Option<Self> {
        let fields = receive(from, printed)?;
        let fields: Vec<&[u8]> = fields.iter().map(Vec::as_slice).collect();
        Some(match fields[..] {
            [b"ready"] => Self::Ready,
            [b"judging"] => Self::Judging,
            [b"solver hung"] => Self::SolverHung,
            [b"judge hung"] => Self::JudgeHung,
            [b"failed", message] => Self::Failed(text(message)),
            [b"evaluated", time, ref outcome @ ..] => {
                let evaluation =
                    Evaluation::of_call(outcome_fields::read(outcome)?, duration(time)?);
                Self::Evaluated(Box::new(evaluation))
            }
            _ => return None,
        })
    }
}

fn send_evaluation(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let time = nanos(evaluation.cost.time);
    let outcome = outcome_fields::write(&evaluation.outcome);
    let mut fields = vec![&b"evaluated"[..], &time];
    fields.extend(outcome.iter().map(Vec::as_slice));
    send(out, &fields)
}

fn send(out: &mut impl Write, fields: &[&[u8]]) -> io::Result<()> {
    let mut message = MARKER.to_vec();
    message.push(fields.len() as u8);
    for field in fields {
        message.extend((field.len() as u64).to_le_bytes());
        message.extend_from_slice(field);
    }
    out.write_all(&message)?;
    out.flush()
}

fn receive(from: &mut impl BufRead, printed: &mut Vec<u8>) -> Option<Vec<Vec<u8>>> {
    while !printed.ends_with(MARKER) {
        printed.drain(..printed.len().saturating_sub(MAX_KEPT_BYTES));
        let mut piece = from.by_ref().take(MAX_KEPT_BYTES as u64);
        if piece.read_until(b'\n', printed).ok()? == 0 {
            return None;
        }
    }
    printed.truncate(printed.len() - MARKER.len());
    let [count] = read_array(from)?;
    (0..count).map(|_| read_field(from)).collect()
}

fn read_field(from: &mut impl Read) -> Option<Vec<u8>> {
    let length = u64::from_le_bytes(read_array(from)?);
    let mut field = Vec::new();
    from.take(length).read_to_end(&mut field).ok()?;
    (field.len() as u64 == length).then_some(field)
}

fn read_array<const N: usize>(from: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).ok()?;
    Some(bytes)
}

fn nanos(time: Duration) -> [u8; 8] {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX).to_le_bytes()
}

fn duration(field: &[u8]) -> Option<Duration> {
    Some(Duration::from_nanos(u64::from_le_bytes(field.try_into().ok()?)))
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field).into_owned()
}
