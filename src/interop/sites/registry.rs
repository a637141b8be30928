//! The known sites, built in and from `judge.toml`, and which of them an address belongs to.

use std::path::PathBuf;

use url::Url;

use super::kinds::{BuiltIn, KINDS, browser};
use super::{Kind, Site, is_below, origin_of, web_address};
use crate::files::{self, home};
use crate::model::{Error, Result, text};
use crate::workspace::config::{self, Config, SiteConfig};

pub struct Sites(Vec<Site>);

impl Sites {
    /// `warn` is told which settings are ignored, and why.
    pub fn load(config: &Config, warn: &dyn Fn(&str)) -> Result<Sites> {
        let mut sites = Sites(Vec::new());
        for kind in KINDS {
            for BuiltIn { name, url, domains } in kind.built_in {
                let mut site = Site { domains, ..Site::new(name, kind, &web_address(url)?) };
                match (kind.login_file)() {
                    Ok(Some(file)) => (site.base, site.front) = (file.base, Some(file.front)),
                    Ok(None) => {}
                    Err(error) => warn(&error.to_string()),
                }
                sites.0.push(site);
            }
        }
        for table in &config.sites {
            let file = file_of(table, config)?;
            let in_table = |error: Error| error.context(format!("[sites.{}]", table.name)).in_file(&file);
            sites.add(table, config, warn).map_err(in_table)?;
        }
        Ok(sites)
    }

    fn add(&mut self, table: &SiteConfig, config: &Config, warn: &dyn Fn(&str)) -> Result<()> {
        let kind = kind_of(table, config)?;
        if table.url.as_ref().is_some_and(|url| !url.username().is_empty() || url.password().is_some()) {
            return Err(Error::usage("its `url` holds a login").help("remove that part, and use `judge login`"));
        }
        let Some(site) = self.0.iter_mut().find(|site| site.name == table.name) else {
            let (Some(kind), Some(url)) = (kind, &table.url) else {
                let known = text::suggest(&table.name, self.0.iter().map(|site| site.name.as_str()));
                return Err(Error::usage("a site of your own needs both `kind` and `url`")
                    .help(format!("add them, as in `kind = \"hydro\"`; for a built-in site, {known}")));
            };
            let mut site = Site { trusted: table.trusted, ..Site::new(&table.name, kind, url) };
            site.apply(table, config)?;
            self.0.push(site);
            return Ok(());
        };
        let stated = Site::new(&site.name, kind.unwrap_or(site.kind), table.url.as_ref().unwrap_or(&site.base));
        if (stated.kind.name, &stated.base) == (site.kind.name, &site.base) {
            site.area = stated.area.or(site.area.take());
        } else if table.trusted {
            *site = stated;
        } else {
            warn(&format!(
                "`kind` and `url` of [sites.{}] in a workspace's judge.toml are ignored, since that site is at {}; \
                 give yours another name",
                site.name, site.base
            ));
        }
        site.apply(table, config)
    }

    /// The site with this name, or at this address or host.
    pub fn named(&self, name: &str) -> Result<Site> {
        let by_name = self.0.iter().find(|site| site.name.eq_ignore_ascii_case(name));
        let by_address = || self.owner(&web_address(name).or_else(|_| web_address(&format!("https://{name}"))).ok()?);
        by_name.or_else(by_address).cloned().ok_or_else(|| {
            let known = text::suggest(name, self.0.iter().map(|site| site.name.as_str()));
            Error::usage(format!("`{name}` is not a known site"))
                .help(format!("{known}\nfor a site of your own, add [sites.NAME] with `kind` and `url` to judge.toml"))
        })
    }

    fn owner(&self, url: &Url) -> Option<&Site> {
        let rank = |site: &&Site| (site.trusted, is_below(url, &site.base), site.base.path().len());
        self.0.iter().rev().filter(|site| site.has(url)).max_by_key(rank)
    }

    /// The site that `url` belongs to. One that is not known is reached through the browser.
    pub fn for_url(&self, url: &Url) -> Site {
        let unknown = Site::new("", &browser::KIND, &origin_of(url));
        self.owner(url).cloned().unwrap_or(Site { name: unknown.host(), trusted: false, ..unknown })
    }
}

/// Refuses a `kind` that is not known, which the config cannot do by itself.
pub fn check_kinds(config: &Config) -> Result<()> {
    config.sites.iter().try_for_each(|table| kind_of(table, config).map(drop))
}

fn kind_of(table: &SiteConfig, config: &Config) -> Result<Option<&'static Kind>> {
    let Some(name) = &table.kind else { return Ok(None) };
    if let Some(kind) = KINDS.iter().find(|kind| kind.name == name.get_ref()) {
        return Ok(Some(kind));
    }
    let file = file_of(table, config)?;
    let error = Error::usage(format!("unknown value `{name}`")).at(&files::read_text(&file)?, name.span().start);
    Err(error.in_file(file).help(text::suggest(name.get_ref(), KINDS.iter().map(|kind| kind.name))))
}

fn file_of(table: &SiteConfig, config: &Config) -> Result<PathBuf> {
    match &config.root {
        Some(root) if !table.trusted => Ok(root.join(config::FILE_NAME)),
        _ => Ok(home::config_dir()?.join(config::FILE_NAME)),
    }
}
