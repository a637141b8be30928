//! The three ways in which a solution reaches a site, and what is said and recorded of each.

use url::Url;

use super::candidate::Candidate;
use super::{Args, Submission};
use crate::interop::sites::{
    Choice, Conversation, Delivery, Entry, Opening, Outcome, Plan, Status, codeforces, desktop,
};
use crate::model::{Cancel, Error, Result, Sample};
use crate::workspace::scaffold;
use crate::{files, render};

/// The exit code when the verdict is unknown.
const UNKNOWN: u8 = 4;

pub enum Route {
    /// No site has been contacted.
    Offline,
    Direct(Box<Conversation>),
    /// The cph-submit extension.
    Extension(Choice),
    /// The user submits it, for this reason if that is not the usual way.
    Browser(Option<String>),
}

impl Route {
    pub fn choose(args: &Args, Candidate { site, job, .. }: &Candidate, cancel: &Cancel) -> Result<Route> {
        Ok(match site.kind.client {
            _ if args.browser => Route::Browser(None),
            Some(_) if args.dry_run => Route::Offline,
            Some(client) => match Conversation::open(site, client, job, args.wait, cancel)? {
                Opening::Ready(conversation) => Route::Direct(conversation),
                Opening::Browser(reason) => Route::Browser(Some(reason)),
            },
            None if site.kind.name == codeforces::KIND.name => codeforces::language(site, job).map_or_else(
                |error| Route::Browser(Some(format!("cph-submit cannot take it: {error}"))),
                Route::Extension,
            ),
            None => Route::Browser(None),
        })
    }

    pub fn plan(&self) -> Option<&Plan> {
        if let Route::Direct(conversation) = self { Some(&conversation.plan) } else { None }
    }

    pub fn language(&self) -> Option<&Choice> {
        if let Route::Extension(language) = self { Some(language) } else { self.plan().map(|plan| &plan.language) }
    }

    pub fn user(&self) -> Option<&str> {
        if let Route::Direct(conversation) = self { conversation.user() } else { None }
    }
}

impl Submission<'_> {
    pub(super) fn deliver(&mut self, route: Route) -> Result<u8> {
        let Candidate { site, job, history, .. } = self.candidate;
        self.cancel.check()?;
        let entry = history.add(&job.code, &job.extension)?;
        let page = (site.kind.submit_page)(site, route.plan().map_or(&job.task, |plan| &plan.task));
        // The record goes first, so that not even a crash hides a submission.
        (self.record.status, self.record.source) = (Status::Unknown, Some(files::shown(&entry.source)));
        self.record.link = Some(page.to_string());
        let result = entry.save(&self.record).and_then(|()| match route {
            Route::Direct(mut conversation) => self.send(&mut conversation, &entry, &page),
            Route::Extension(language) => self.offer(&language, &page),
            Route::Browser(reason) => Ok(self.hand_off(reason, &page)),
            Route::Offline => Ok(self.hand_off(None, &page)),
        });
        if let Err(error) = &result {
            (self.record.status, self.record.reason) = (Status::NotSubmitted, Some(error.to_string()));
        }
        self.save(&entry);
        result
    }

    /// A record that cannot be kept must not hide what the site said.
    fn save(&self, entry: &Entry) {
        entry.save(&self.record).unwrap_or_else(|error| render::warn(&error.to_string()));
    }

    /// An error means that nothing is submitted.
    fn send(&mut self, conversation: &mut Conversation, entry: &Entry, page: &Url) -> Result<u8> {
        let receipt = match conversation.send(&self.candidate.job)? {
            Delivery::Received(receipt) => receipt,
            Delivery::Unknown(why) => return Ok(self.unknown(&why)),
            Delivery::Browser(reason) => return Ok(self.hand_off(Some(reason), page)),
        };
        (self.record.id, self.record.link) = (receipt.id.clone(), Some(receipt.link.to_string()));
        self.save(entry);
        let Some(id) = receipt.id else { return Ok(self.unknown(&Error::system("the contest hides its results"))) };
        self.say(&format!("submitted: {}", receipt.link));
        Ok(match conversation.follow(&id, self.args.wait, &self.cancel, |stage| render::note(&format!("  {stage}"))) {
            Ok(outcome) => self.judged(outcome),
            Err(why) => self.unknown(&why),
        })
    }

    fn unknown(&mut self, why: &Error) -> u8 {
        let reason = why.parts().detail.as_ref().map_or(why.to_string(), |detail| format!("{why}: {detail}"));
        let link = self.record.link.as_deref().unwrap_or_default();
        self.say(&format!("sent, status unknown: {reason}\nIt is not sent again. Check on the site first: {link}"));
        self.record.reason = Some(reason);
        if why.is_interrupted() { why.exit_code() } else { UNKNOWN }
    }

    fn judged(&mut self, outcome: Outcome) -> u8 {
        let score = outcome.score.as_ref().map(|score| format!("score {score}"));
        let figures = [&outcome.cases, &score, &outcome.time, &outcome.memory].into_iter().flatten();
        let verdict = format!("{} on {}", outcome.verdict.as_deref().unwrap_or_default(), self.record.site);
        self.say(&figures.fold(verdict, |line, figure| format!("{line}, {figure}")));
        for line in outcome.detail.iter().filter(|_| !outcome.is_accepted()).flat_map(|detail| detail.lines()) {
            self.say(&format!("  | {line}"));
        }
        if let Some(case) = &outcome.failing_case {
            self.keep(case).unwrap_or_else(|error| render::warn(&format!("the failing case is not saved: {error}")));
        }
        (self.record.status, self.record.outcome) = (Status::Judged, outcome);
        u8::from(!self.record.outcome.is_accepted())
    }

    /// Saves the site's failing case as a regression case, unless the problem has it.
    fn keep(&mut self, case: &Sample) -> Result<()> {
        let Some((workspace, id)) = self.context.workspace.as_ref().zip(self.candidate.home.as_ref()) else {
            self.say(&format!("it failed on this input:\n{}", case.input.trim_end()));
            return Ok(());
        };
        let known = self.candidate.problem.cases.iter().find(|known| {
            let is_as_good = known.input_source.is_none() && (known.answer.is_some() || case.answer.is_none());
            is_as_good && files::read_text(&known.input).is_ok_and(|input| input.trim_end() == case.input.trim_end())
        });
        let input = match known {
            Some(known) => {
                self.say(&format!("the failing case is {}, which you have already", known.name));
                known.input.clone()
            }
            None => {
                let answer = case.answer.as_deref().map(str::as_bytes);
                let added = scaffold::add_case(workspace, id, "regression", None, case.input.as_bytes(), answer)?;
                self.say(&format!("saved the failing case as {}", files::shown(&added.input)));
                added.input
            }
        };
        self.record.regression = Some(files::shown(&input));
        Ok(())
    }

    fn offer(&mut self, language: &Choice, page: &Url) -> Result<u8> {
        let Candidate { site, job, .. } = self.candidate;
        render::note("waiting for the cph-submit extension in your browser");
        Ok(match codeforces::offer(site, job, language, self.args.wait, &self.cancel) {
            Ok(true) => {
                self.unknown(&Error::system("cph-submit collected it and presses Submit, but reports nothing back"))
            }
            Ok(false) => self.hand_off(Some("the cph-submit extension did not ask for it".to_owned()), page),
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => self.hand_off(Some(format!("cph-submit cannot be served: {error}")), page),
        })
    }

    fn hand_off(&mut self, reason: Option<String>, page: &Url) -> u8 {
        let reason = reason.unwrap_or_else(|| "you submit it in the browser".to_owned());
        let source = self.record.source.as_deref().unwrap_or_default();
        let copied = if desktop::copy(&self.candidate.job.code) { "on the clipboard, and in" } else { "in" };
        let opened = if desktop::open(page) { "the page that just opened" } else { "this page" };
        self.say(&format!(
            "nothing submitted yet: {reason}\nThe source is {copied} {source}\nPaste it into {opened}: {page}"
        ));
        (self.record.status, self.record.reason) = (Status::HandedOff, Some(reason));
        UNKNOWN
    }
}
