//! The scores of contestants on tasks, in the order of their totals.

use crate::results::{Points, Status};

/// One contestant's result on one task.
pub(super) struct ScoreEntry<'a> {
    pub contestant: &'a str,
    pub task: &'a str,
    /// `None` if it could not be judged, or if the task is worth no points.
    pub points: Option<Points>,
    /// Stands in for the points where there are none.
    pub status: &'a str,
}

pub(super) struct Scoreboard {
    pub header: Vec<String>,
    /// The rank, the name, a cell for each task, and the total. Equal totals share a rank. If nothing
    /// is worth points, the total counts the tasks passed.
    pub rows: Vec<Vec<String>>,
}

impl Scoreboard {
    /// The column of names. The others hold numbers.
    pub const NAME_COLUMN: usize = 1;

    pub fn new(entries: &[ScoreEntry]) -> Self {
        let tasks = distinct(entries.iter().map(|entry| entry.task));
        let has_points = entries.iter().any(|entry| entry.points.is_some());
        let mut totals = Vec::new();
        for contestant in distinct(entries.iter().map(|entry| entry.contestant)) {
            let own: Vec<_> =
                entries.iter().filter(|entry| entry.contestant == contestant).collect();
            let total = if has_points {
                Points(own.iter().filter_map(|entry| entry.points).map(|it| it.0).sum())
            } else {
                Points(own.iter().filter(|it| it.status == Status::Passed.name()).count() as f64)
            };
            totals.push((contestant, own, total));
        }
        totals.sort_by(|a, b| b.2.0.total_cmp(&a.2.0));

        let mut rows = Vec::new();
        for (contestant, own, total) in &totals {
            let rank = 1 + totals.iter().take_while(|other| total.is_below(other.2)).count();
            let mut row = vec![rank.to_string(), (*contestant).to_owned()];
            row.extend(tasks.iter().map(
                |task| match own.iter().find(|entry| entry.task == *task) {
                    Some(entry) => {
                        entry.points.map_or(entry.status.to_owned(), |it| it.to_string())
                    }
                    None => String::new(),
                },
            ));
            row.push(total.to_string());
            rows.push(row);
        }
        let header = [&["rank", "name"], &tasks[..], &["total"]].concat();
        Self { header: header.into_iter().map(str::to_owned).collect(), rows }
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = foldhash::HashSet::default();
    names.filter(|name| seen.insert(*name)).collect()
}
