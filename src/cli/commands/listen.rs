//! `listen`: a folder for each problem that the Competitive Companion browser extension sends.
//! Nothing is run, and no existing file is changed.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use super::drafts::{self, SPEC_FILE};
use super::templates::{self, Template};
use crate::cli::error::CliError;
use crate::cli::http::{self, Refusal};
use crate::cli::{output, progress};
use crate::error::Error;
use crate::formats::{CONFIG_FILE, CompanionProblem, FolderClaim, SettingsFiles, TemplateKind};
use crate::results::Status;
use crate::text::{counted, printable_path};
use crate::warning::GUESS_MARK;
use crate::{files, formats, interrupt};

/// The extension sends each problem to all of these. Each is some other tool's, and those of the tools
/// that most people run come last.
const EXTENSION_PORTS: [u16; 7] = [6174, 4244, 1327, 10042, 10043, 10045, 27121];
/// Each takes a connection at a time, so that one which a browser leaves idle holds up no other.
const RECEIVERS: usize = 4;
/// More than a contest has. It bounds the memory that senders can fill.
const MAX_WAITING_PROBLEMS: usize = 32;
const CHECK_INTERRUPT_EVERY: Duration = Duration::from_millis(100);

pub(in crate::cli) fn listen(root: &Path, port: Option<u16>) -> Result<Status, Error> {
    std::fs::create_dir_all(root).map_err(files::cannot("create", root))?;
    let settings = SettingsFiles::find(Some(root))?;
    for warning in &settings.warnings {
        output::remark("warning", &warning.to_string());
    }
    let mut programs = Vec::new();
    for kind in [TemplateKind::Solution, TemplateKind::Reference] {
        programs.extend(Template::of_user(kind, &settings)?);
    }
    if let (true, Some(file)) = (programs.is_empty(), formats::user_file()) {
        let how = format!("set `templates.solution` in {}", file.display());
        output::remark("note", &format!("to have your own template put in each folder, {how}"));
    }

    let (sender, problems) = mpsc::sync_channel(MAX_WAITING_PROBLEMS);
    let port = start_receivers(port, &sender)?;
    progress::handle_interrupts();
    output::print(format!(
        "listening on 127.0.0.1:{port}; click the extension's button. Ctrl-C ends this\n"
    ))?;
    let mut status = Status::Passed;
    loop {
        match problems.recv_timeout(CHECK_INTERRUPT_EVERY) {
            Ok(problem) => {
                if let Err(error) = write_folder(&problem, root, &programs) {
                    output::print_error(error);
                    status = Status::Error;
                }
            }
            Err(_) if interrupt::is_requested() => return Ok(status),
            Err(_) => {}
        }
    }
}

/// Returns the port that they listen on.
fn start_receivers(port: Option<u16>, sender: &SyncSender<CompanionProblem>) -> Result<u16, Error> {
    let ports = port.map_or(EXTENSION_PORTS.to_vec(), |port| vec![port]);
    let failed = |cause| CliError::Listen { port: ports[0], cause };
    let addresses: Vec<_> = ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    let listener = TcpListener::bind::<&[std::net::SocketAddr]>(&addresses).map_err(failed)?;
    for _ in 0..RECEIVERS {
        let listener = listener.try_clone().map_err(failed)?;
        let sender = sender.clone();
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| receive(stream, &sender));
        });
    }
    Ok(listener.local_addr().map_err(failed)?.port())
}

/// The extension gives up on a slow response, so the folder is written afterwards.
fn receive(mut stream: TcpStream, sender: &SyncSender<CompanionProblem>) {
    let (status, why) = match http::receive(&mut stream).map(|body| CompanionProblem::parse(&body))
    {
        Ok(Ok(problem)) => {
            // It only fails when the command is ending.
            let _ = sender.send(problem);
            return http::respond(stream, http::OK);
        }
        Err(Refusal::Unused) => return,
        Err(refusal) => (refusal.status(), refusal.to_string()),
        Ok(Err(error)) => (http::BAD_REQUEST, error.headline()),
    };
    output::remark("warning", &format!("a request was refused: {why}"));
    http::respond(stream, status);
}

fn write_folder(
    problem: &CompanionProblem,
    root: &Path,
    programs: &[Template],
) -> Result<(), Error> {
    let folder = match problem.claim_folder(root)? {
        FolderClaim::New(folder) => folder,
        FolderClaim::Existing(folder) => {
            return output::print(format!(
                "kept  {}: it is there already\n",
                printable_path(&folder)
            ));
        }
    };
    let samples = problem.write_samples(&folder)?;
    for program in programs {
        drafts::write_new(&folder.join(&program.file_name), &program.text)?;
    }
    let (spec, state) = match drafts::draft_of(&samples, None) {
        Ok(draft) => (draft.text, format!("put the statement's bounds in {SPEC_FILE}")),
        Err(_) => {
            let marked = format!("{GUESS_MARK} this is only an example\n{}", templates::SPEC);
            (marked, format!("describe the input in {SPEC_FILE}"))
        }
    };
    drafts::write_new(&folder.join(SPEC_FILE), spec)?;
    drafts::write_new(&folder.join(CONFIG_FILE), problem.config(SPEC_FILE))?;
    let samples = match problem.is_interactive() {
        true => "interactive".to_owned(),
        false => counted(samples.len() as u64, "sample"),
    };
    output::print(format!("wrote {}: {samples}; {state}\n", printable_path(&folder)))
}
