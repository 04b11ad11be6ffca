//! The messages between a campaign and its child process.
//!
//! The child's replies share a pipe with whatever the test prints, so each message starts with a
//! line that nothing else has. Its fields follow, each after its length.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use crate::evaluation::{
    BriefAnswer, Evaluation, ExhibitKind, Failure, Judgement, Outcome, Signature, Verdict,
};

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
        let (outcome, time) = match fields[..] {
            [b"ready"] => return Some(Self::Ready),
            [b"judging"] => return Some(Self::Judging),
            [b"solver hung"] => return Some(Self::SolverHung),
            [b"judge hung"] => return Some(Self::JudgeHung),
            [b"failed", message] => return Some(Self::Failed(text(message))),
            [b"undecided", time] => (Outcome::undecided(), time),
            [b"right", time] => (Outcome::pass(), time),
            [b"right", time, answer] => {
                (Outcome { answer: Some(BriefAnswer::of_output(answer)), ..Outcome::pass() }, time)
            }
            [b"panicked", time, message, place] => {
                let failure = Failure::new(Verdict::RuntimeError, text(message));
                (Failure { signature: Signature::Panic(text(place)), ..failure }.into(), time)
            }
            [b"wrong", time, message, diff] => (
                Failure::wrong_answer(text(message)).with_exhibit(ExhibitKind::Diff, diff).into(),
                time,
            ),
            _ => return None,
        };
        Some(Self::Evaluated(Box::new(Evaluation::of_call(outcome, duration(time)?))))
    }
}

/// Sends all that the public ways to make an [`Outcome`] can put in one.
fn send_evaluation(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let time = nanos(evaluation.cost.time);
    match &evaluation.outcome.judgement {
        Judgement::Undecided => send(out, &[b"undecided", &time]),
        Judgement::Right(_) => match evaluation.outcome.answer.as_ref().and_then(BriefAnswer::text)
        {
            Some(answer) => send(out, &[b"right", &time, answer]),
            None => send(out, &[b"right", &time]),
        },
        Judgement::Wrong(failure) => {
            let message = failure.message.as_bytes();
            if let Signature::Panic(place) = &failure.signature {
                return send(out, &[b"panicked", &time, message, place.as_bytes()]);
            }
            send(
                out,
                &[b"wrong", &time, message, failure.exhibit(ExhibitKind::Diff).unwrap_or_default()],
            )
        }
    }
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
