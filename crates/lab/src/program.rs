//! Learners that are separate programs, spoken to a line at a time.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::text::show_text;
use crate::{Datum, Error, Language, Memory, Result, State, Subject};

/// The longest reply, in bytes.
const REPLY_LIMIT: u64 = 1 << 20;
/// How many replies may wait to be read.
const REPLIES_AHEAD: usize = 64;

impl Subject {
    /// Starts `command`, split as a shell would but run without one, and studies it through the
    /// line protocol. It has `timeout` for each reply, and is ended when the last clone is dropped.
    pub fn from_program(command: &str, timeout: Duration) -> Result<Self> {
        let connection = Rc::new(RefCell::new(Connection::open(command, timeout)?));
        let reply = connection.borrow_mut().ask("reset")?;
        let (start, guess) = Remote::observe(&connection, vec![Exchange { datum: None, reply }])?;
        Ok(Self::new(start, guess))
    }
}

/// A request that moves the learner (`None` is the reset), and the reply that it got.
#[derive(Clone, PartialEq)]
struct Exchange {
    datum: Option<Datum>,
    reply: Rc<str>,
}

fn request(datum: Option<&Datum>) -> String {
    match datum {
        None => "reset".into(),
        Some(Datum::Pause) => "pause".into(),
        Some(Datum::Word(word)) => format!("word {word}"),
        Some(Datum::NonWord(word)) => format!("nonword {word}"),
    }
}

/// The program's learner after `history`. All states share one process, which replays to them.
struct Remote {
    connection: Rc<RefCell<Connection>>,
    history: Rc<[Exchange]>,
    key: Option<String>,
    memory: Option<Memory>,
}

impl Remote {
    /// The state that the program is in, having just had `history`, and its last output.
    fn observe(
        connection: &Rc<RefCell<Connection>>,
        history: Vec<Exchange>,
    ) -> Result<(Self, Option<Language>)> {
        let history: Rc<[Exchange]> = history.into();
        let mut program = connection.borrow_mut();
        program.history = history.clone();
        let Exchange { datum, reply } = &history[history.len() - 1];
        let output = match reply.strip_prefix("guess ") {
            Some(name) => {
                let (connection, history) = (connection.clone(), history.clone());
                Some(Language::new(name, move |word| {
                    connection.borrow_mut().covers(&history, word)
                }))
            }
            None if &**reply == "?" => None,
            None => {
                return Err(program.unexpected(
                    &request(datum.as_ref()),
                    reply,
                    "`guess NAME` or `?`",
                ));
            }
        };
        let (key, memory) = (program.state()?, program.memory()?);
        Ok((
            Self {
                connection: connection.clone(),
                history,
                key,
                memory,
            },
            output,
        ))
    }
}

impl State for Remote {
    fn step(&self, datum: &Datum) -> Result<(Self, Option<Language>)> {
        let reply = {
            let mut program = self.connection.borrow_mut();
            program.seek(&self.history)?;
            program.ask(&request(Some(datum)))?
        };
        let mut history = self.history.to_vec();
        history.push(Exchange {
            datum: Some(datum.clone()),
            reply,
        });
        Self::observe(&self.connection, history)
    }

    fn key(&self) -> Option<String> {
        self.key.clone()
    }

    fn memory(&self) -> Option<Memory> {
        self.memory
    }
}

struct Connection {
    command: String,
    timeout: Duration,
    child: Child,
    requests: Sender<String>,
    replies: Receiver<io::Result<String>>,
    /// What the program has read since its last reset.
    history: Rc<[Exchange]>,
    /// The optional requests that it answered with `unknown`.
    declined: Vec<&'static str>,
}

impl Connection {
    fn open(command: &str, timeout: Duration) -> Result<Self> {
        let failure = |problem| Error::Program {
            program: command.to_owned(),
            problem,
        };
        let words = shlex::split(command).unwrap_or_default();
        let (program, arguments) = words
            .split_first()
            .ok_or_else(|| failure("the command is empty or has an open quote".into()))?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| failure(format!("cannot start it: {error}")))?;
        let mut input = child.stdin.take().expect("standard input is piped");
        let mut output = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let (requests, requested) = mpsc::channel::<String>();
        let (replied, replies) = mpsc::sync_channel(REPLIES_AHEAD);
        // Pipes have no time-out, so threads do the waiting, for writes as well as reads.
        thread::spawn(move || {
            requested
                .iter()
                .try_for_each(|lines| input.write_all(lines.as_bytes()))
        });
        thread::spawn(move || while replied.send(read_reply(&mut output)).is_ok() {});
        Ok(Self {
            command: command.to_owned(),
            timeout,
            child,
            requests,
            replies,
            history: Rc::new([]),
            declined: Vec::new(),
        })
    }

    fn ask(&mut self, request: &str) -> Result<Rc<str>> {
        self.send(&[request.to_owned()])?;
        self.receive(request)
    }

    fn send(&mut self, requests: &[String]) -> Result<()> {
        if let Some(request) = requests
            .iter()
            .find(|request| request.contains(['\n', '\r']))
        {
            return Err(self.failure(format!("cannot send {request:?}, as it has a line break")));
        }
        // If the program is gone, the wait for its reply says so.
        let _ = self.requests.send(
            requests
                .iter()
                .flat_map(|request| [request, "\n"])
                .collect(),
        );
        Ok(())
    }

    fn receive(&mut self, request: &str) -> Result<Rc<str>> {
        let problem = match self.replies.recv_timeout(self.timeout) {
            Ok(Ok(reply)) => match reply.strip_prefix("error ") {
                Some(message) => format!("it answered {request:?} with the error: {message}"),
                None => return Ok(reply.into()),
            },
            Ok(Err(error)) if error.kind() != io::ErrorKind::UnexpectedEof => {
                format!("cannot read its answer to {request:?}: {error}")
            }
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                format!("it ended without answering {request:?}")
            }
            Err(RecvTimeoutError::Timeout) => {
                format!(
                    "no answer to {request:?} within {:?}; does it flush its output after each line?",
                    self.timeout
                )
            }
        };
        self.hang_up();
        Err(self.failure(problem))
    }

    /// Ends the program, so that a late reply is never taken for the answer to another request.
    fn hang_up(&mut self) {
        self.replies = mpsc::channel().1;
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Brings the program to the end of `history`, checking that it answers as it did before.
    fn seek(&mut self, history: &Rc<[Exchange]>) -> Result<()> {
        if Rc::ptr_eq(history, &self.history) {
            return Ok(());
        }
        let done = if history.starts_with(&self.history) {
            self.history.len()
        } else {
            0
        };
        // Sent all at once, as a round trip costs more than most learners' steps.
        let requests: Vec<_> = history[done..]
            .iter()
            .map(|earlier| request(earlier.datum.as_ref()))
            .collect();
        self.send(&requests)?;
        for ((index, earlier), request) in history.iter().enumerate().skip(done).zip(&requests) {
            let reply = self.receive(request)?;
            if reply != earlier.reply {
                self.hang_up();
                let text: Vec<_> = history[..=index]
                    .iter()
                    .filter_map(|exchange| exchange.datum.clone())
                    .collect();
                return Err(Error::Nondeterministic {
                    text: show_text(&text),
                    first: format!("`{}`", earlier.reply),
                    second: format!("`{reply}`; does `reset` forget everything?"),
                });
            }
        }
        self.history = history.clone();
        Ok(())
    }

    fn covers(&mut self, history: &Rc<[Exchange]>, word: &str) -> Result<bool> {
        self.seek(history)?;
        let request = format!("covers {word}");
        match &*self.ask(&request)? {
            "yes" => Ok(true),
            "no" => Ok(false),
            reply => Err(self.unexpected(&request, reply, "`yes` or `no`")),
        }
    }

    fn state(&mut self) -> Result<Option<String>> {
        self.optional("state", "`state KEY` or `unknown`", |key| {
            Some(key.to_owned())
        })
    }

    fn memory(&mut self) -> Result<Option<Memory>> {
        self.optional("memory", "`memory STRINGS SYMBOLS` or `unknown`", |sizes| {
            let (strings, symbols) = sizes.split_once(' ')?;
            Some(Memory {
                strings: strings.parse().ok()?,
                symbols: symbols.parse().ok()?,
            })
        })
    }

    /// Makes a request that the program may decline, once and for all.
    fn optional<T>(
        &mut self,
        request: &'static str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        if self.declined.contains(&request) {
            return Ok(None);
        }
        let reply = self.ask(request)?;
        if &*reply == "unknown" {
            self.declined.push(request);
            return Ok(None);
        }
        let (verb, value) = reply.split_once(' ').unwrap_or((&reply, ""));
        let value = parse(value).filter(|_| verb == request);
        value
            .map(Some)
            .ok_or_else(|| self.unexpected(request, &reply, expected))
    }

    fn unexpected(&self, request: &str, reply: &str, expected: &str) -> Error {
        self.failure(format!(
            "it answered {request:?} with {reply:?}, where the protocol has {expected}"
        ))
    }

    fn failure(&self, problem: String) -> Error {
        Error::Program {
            program: self.command.clone(),
            problem,
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
    }
}

fn read_reply(output: &mut impl BufRead) -> io::Result<String> {
    let mut reply = String::new();
    match output.take(REPLY_LIMIT).read_line(&mut reply)? as u64 {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        REPLY_LIMIT => Err(io::Error::other(format!(
            "the line has {REPLY_LIMIT} bytes or more"
        ))),
        _ => Ok(reply.trim_end_matches(['\n', '\r']).to_owned()),
    }
}
