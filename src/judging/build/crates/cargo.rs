//! Builds declared crates with Cargo: fetched outside the sandbox, which runs none of their code, and built inside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::{Table, Value};

use super::EXTERNS;
use super::local::{self, Snapshot};
use super::messages::{Artifact, Edge, Metadata, Package, Target};
use crate::cache::{Bucket, Key};
use crate::exec::{self, Launch, Role};
use crate::files::home;
use crate::judging::build::compile::{CAPS, Compiled};
use crate::judging::build::{Tool, place, search_path};
use crate::judging::{Request, describe_ending};
use crate::languages::bundle::Crate;
use crate::model::{Activity, Ending, Error, Event, IoContext, Program, Result};
use crate::workspace::config::{self, Config};

const FETCH_TIMEOUT: Duration = Duration::from_secs(600);
/// A linker's `chmod` takes effect only once the sandbox ends, so each level of build scripts may need another run.
const MOST_ROUNDS: usize = 16;

/// A package that depends on every declared crate, each behind a feature. Its folder lasts, so that an edit
/// to a local crate does not build the fetched ones again.
pub struct Project<'a> {
    request: &'a Request,
    rustc: Tool,
    debug: bool,
    key: String,
    dir: PathBuf,
}

impl<'a> Project<'a> {
    pub fn new(request: &'a Request, rustc: Tool, debug: bool) -> Project<'a> {
        // One workspace's build scripts get no hand in another's crates.
        let Config { root, crates, .. } = request.config();
        let key = Key::new("cargo project").with_fields((root, crates, &rustc, debug, request.is_sandboxed())).finish();
        Project { request, rustc, debug, dir: request.cache().path(Bucket::Folders, &key), key }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// Builds the crates called `used`, and stores their libraries under `key`.
    pub fn build(&self, used: &[&str], snapshot: Snapshot, key: &str) -> Result<Compiled> {
        let cache = self.request.cache();
        let target = self.dir.join("target");
        let _lock = self.lock()?;
        if let Some(dir) = cache.entry(key) {
            return Ok(Compiled::Into(dir));
        }
        self.request.notify(Event::Working(Activity::BuildingCrates { crates: used }));
        let features = format!("--features={}", used.join(","));
        let metadata = self.fetch(snapshot, &features)?;
        self.check_trust(used, &metadata)?;
        let artifacts = match self.compile(&features, &target)? {
            Ok(artifacts) => artifacts,
            Err(messages) => return Ok(Compiled::Refused(messages)),
        };

        let staged = cache.temp_dir()?;
        let direct = metadata.resolve.nodes.iter().filter(|node| node.id == metadata.resolve.root);
        let direct: Vec<&Edge> = direct.flat_map(|node| &node.deps).collect();
        let real_target = fs::canonicalize(&target).reading(&target)?;
        let mut externs = String::new();
        for artifact in &artifacts {
            // A macro can print a message of its own making, which must not lead out of the build.
            let library = artifact.library().and_then(|file| fs::canonicalize(file).ok());
            let Some(library) = library.filter(|file| file.starts_with(&real_target)) else { continue };
            let name = library.file_name().unwrap_or_default();
            // The project's folder holds as much again.
            cache.grew_by(fs::copy(&library, staged.path().join(name)).writing(staged.path())?);
            for edge in direct.iter().filter(|edge| edge.pkg == artifact.package_id) {
                externs += &format!("{}={}\n", edge.name, name.display());
            }
        }
        place(&staged.path().join(EXTERNS), externs.as_bytes()).writing(staged.path())?;
        cache.store_entry(key, staged).map(Compiled::Into)
    }

    pub fn resolve(&self) -> Result<Vec<Crate>> {
        let _lock = self.lock()?;
        let Metadata { packages, resolve } = self.fetch(Snapshot::default(), "--all-features")?;
        let nodes = resolve.nodes.into_iter().filter(|node| node.id != resolve.root);
        let resolved = nodes.filter_map(|node| {
            let Package { name, manifest_path, .. } = packages.iter().find(|package| package.id == node.id)?;
            let dir = manifest_path.parent()?;
            let real = dir.strip_prefix(self.dir.join("local")).map(|below| Path::new("/").join(below));
            let dir = Some(real.unwrap_or_else(|_| dir.to_owned()));
            Some(Crate { name: name.clone(), package: None, dir, features: Some(node.features) })
        });
        Ok(resolved.collect())
    }

    /// Makes the project's folder, and keeps other commands out of it until the file is dropped.
    fn lock(&self) -> Result<File> {
        fs::create_dir_all(self.dir.join("target")).writing(&self.dir)?;
        let file = File::create(self.dir.join("lock")).writing(&self.dir)?;
        file.lock().map(|()| file).writing(&self.dir)
    }

    fn manifest_path(&self) -> PathBuf {
        self.dir.join("package").join("Cargo.toml")
    }

    fn manifest(&self) -> String {
        let mut dependencies = Table::new();
        for (name, declared) in &self.request.config().crates {
            let mut table = match declared {
                Value::Table(table) => table.clone(),
                version => Table::from_iter([("version".to_owned(), version.clone())]),
            };
            if let Some(folder) = local::folder_of(declared) {
                let copy = crate::languages::dependencies::mirrored(&self.dir.join("local"), folder);
                table.insert("path".to_owned(), copy.to_string_lossy().into_owned().into());
            }
            table.insert("optional".to_owned(), true.into());
            dependencies.insert(name.clone(), table.into());
        }
        let (debug, level) = (self.debug, if self.debug { 1 } else { 3 });
        format!(
            "[package]\nname = \"judge-crates\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[workspace]\n\n\
             [lib]\npath = \"lib.rs\"\n\n[profile.release]\nopt-level = {level}\ndebug = {debug}\n\
             debug-assertions = {debug}\noverflow-checks = {debug}\n\n{}",
            Table::from_iter([("dependencies".to_owned(), dependencies.into())])
        )
    }

    /// The Cargo of the same toolchain, past rustup's shim.
    fn cargo(&self) -> Result<PathBuf> {
        let beside = self.rustc.path.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
        Some(beside).filter(|cargo| cargo.is_file()).or_else(|| which::which("cargo").ok()).ok_or_else(|| {
            Error::usage("crates need `cargo`, which is not on the PATH").help("install Rust, with rustup")
        })
    }

    fn declared_in(&self) -> PathBuf {
        let workspace = self.request.config().root.iter().map(|root| root.join(config::FILE_NAME));
        let users = home::config_dir().unwrap_or_default().join(config::FILE_NAME);
        workspace.into_iter().find(|file| file.is_file()).unwrap_or(users)
    }

    /// `text` with local crates at their real places.
    fn in_users_terms(&self, text: &[u8]) -> String {
        let text = String::from_utf8_lossy(text).replace(&*self.dir.join("local").to_string_lossy(), "");
        text.replace(&*self.manifest_path().to_string_lossy(), "[crates]")
    }

    /// Runs Cargo with the user's own settings, at the top of the file system, where no workspace's settings reach it.
    fn ask(&self, args: &[OsString]) -> Result<Vec<u8>> {
        let mut command = vec![self.cargo()?.into()];
        command.extend_from_slice(args);
        command.extend(["--color=never".into(), "--manifest-path".into(), self.manifest_path().into()]);
        let top = self.dir.ancestors().last().unwrap_or(&self.dir);
        let output = exec::run_tool(&command, top, b"", FETCH_TIMEOUT);
        self.request.cancel.check()?;
        let output =
            output.map_err(|cause| Error::system(format!("cannot run Cargo: {cause}")).help("check the network"))?;
        if output.success {
            return Ok(output.stdout);
        }
        let messages = self.in_users_terms(&output.stderr);
        self.request.cache().check_room(&messages)?;
        Err(Error::usage("Cargo cannot get the declared crates")
            .in_file(self.declared_in())
            .detail(&messages[messages.find("error").unwrap_or(0)..])
            .help("check the names, versions and paths under [crates], and the network"))
    }

    /// Copies the sources of every fetched crate into the project, so the build needs nothing of the user's Cargo folder.
    fn fetch(&self, snapshot: Snapshot, features: &str) -> Result<Metadata> {
        let every = self.request.config().crates.keys().map(String::as_str);
        snapshot.with(self.request, every)?.write_to(&self.dir.join("local"))?;
        let write = |path: PathBuf, content: &[u8]| place(&path, content).writing(&path);
        write(self.manifest_path(), self.manifest().as_bytes())?;
        write(self.manifest_path().with_file_name("lib.rs"), b"")?;
        let sources = self.ask(&["vendor".into(), "--respect-source-config".into(), self.dir.join("vendor").into()])?;
        write(self.dir.join("sources.toml"), &sources)?;
        let metadata = self.ask(&["metadata".into(), "--format-version=1".into(), features.into()])?;
        serde_json::from_slice(&metadata)
            .map_err(|cause| Error::system(format!("cannot read Cargo's metadata: {cause}")).help("update Rust"))
    }

    /// With no sandbox, code runs during a build only for crates that the user declared in their own settings.
    fn check_trust(&self, used: &[&str], metadata: &Metadata) -> Result<()> {
        let runs_code = |target: &Target| target.is("custom-build") || target.is("proc-macro");
        let package = metadata.packages.iter().find(|package| package.targets.iter().any(runs_code));
        let Some(package) = package.filter(|_| !self.request.is_sandboxed()) else { return Ok(()) };
        let own = Config::load(None)?.crates;
        if used.iter().all(|&name| own.get(name) == self.request.config().crates.get(name)) {
            return Ok(());
        }
        Err(Error::usage(format!(
            "the crate {} has a build script or a procedural macro, and a workspace's run only in the sandbox",
            package.name
        ))
        .in_file(self.declared_in())
        .help(format!(
            "if you trust it, move the [crates] table to the judge.toml in {}",
            home::config_dir()?.display()
        )))
    }

    fn offline_build(&self, features: &str, target: &Path) -> Result<Program> {
        let cargo = self.cargo()?;
        // Cargo reads the settings of every folder above its own, and stops at one that the sandbox hides.
        let from_top: &[&str] = if cfg!(unix) { &["/bin/sh", "-c", "cd / && exec \"$0\" \"$@\""] } else { &[] };
        let mut command: Vec<OsString> = from_top.iter().map(OsString::from).chain([cargo.clone().into()]).collect();
        let options = "build --release --frozen --keep-going --quiet --message-format=json-render-diagnostics";
        command.extend(options.split(' ').chain([features]).map(OsString::from));
        for (option, path) in [
            ("--manifest-path", self.manifest_path()),
            ("--config", self.dir.join("sources.toml")),
            ("--target-dir", target.to_owned()),
        ] {
            command.extend([option.into(), path.into()]);
        }
        let flags = format!("--cap-lints=allow\x1f--remap-path-prefix={}=/", self.dir.join("local").display());
        let env = vec![
            search_path([&self.rustc]),
            ("RUSTC".into(), self.rustc.path.clone().into()),
            ("CARGO_ENCODED_RUSTFLAGS".into(), flags.into()),
        ];
        let readable = self.rustc.readable().chain([cargo, self.dir.clone()]).collect();
        Ok(Program { command, env, readable, ..Program::default() })
    }

    /// What Cargo built, or its messages if a crate does not compile.
    fn compile(&self, features: &str, target: &Path) -> Result<Result<Vec<Artifact>, String>> {
        let cargo = self.offline_build(features, target)?;
        let launch = Launch { writable: &[target.to_owned()], ..Launch::new(&cargo, Role::Compiler, CAPS) };
        let mut messages = String::new();
        for _ in 0..MOST_ROUNDS {
            let mut stdout = Vec::new();
            let execution = self.request.execute(&launch, &mut stdout)?;
            if execution.succeeded() {
                let lines = stdout.split(|&byte| byte == b'\n');
                return Ok(Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()));
            }
            messages = self.in_users_terms(&execution.stderr);
            self.request.cache().check_room(&messages)?;
            if !matches!(execution.ending, Ending::Exited(_)) {
                messages.insert_str(0, &format!("Cargo {}\n", describe_ending(&execution, &CAPS)));
            }
            if !messages.contains("(never executed)") {
                break;
            }
        }
        Ok(Err(messages))
    }
}
