//! Builds declared crates with Cargo: fetched outside the sandbox, which runs none of their code, and built inside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cargo_metadata::{Artifact, Metadata, Node, Package, Target};
use toml::{Table, Value};

use super::local::{self, LocalCrates};
use super::{Declared, EXTERNS, rename};
use crate::cache::{self, Bucket};
use crate::exec::{self, Launch, Role};
use crate::files::home;
use crate::languages::build::{BuildError, BuildHost, CAPS, Compiled, place};
use crate::languages::bundle::Crate;
use crate::languages::dependencies::mirrored;
use crate::languages::rust::manifest::MANIFEST;
use crate::languages::tool::{Tool, search_path};
use crate::model::{Activity, Ending, Error, IoContext, Program, Result};

const FETCH_TIMEOUT: Duration = Duration::from_secs(600);
/// A linker's `chmod` takes effect only once the sandbox ends, so each level of build scripts may need another run.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy, Hash)]
pub struct ProjectSpec<'a> {
    pub declared: Declared<'a>,
    pub rustc: &'a Tool,
    pub debug: bool,
    pub sandboxed: bool,
}

/// Everything that a build of some crates may depend on.
#[derive(Hash)]
pub struct CratesSpec<'a> {
    pub project: ProjectSpec<'a>,
    pub used: Vec<&'a str>,
    pub local: LocalCrates,
}

/// A package that depends on every declared crate, each behind a feature. Its folder lasts, so that an edit
/// to a local crate does not build the fetched ones again.
pub struct Project<'a> {
    host: &'a dyn BuildHost,
    spec: ProjectSpec<'a>,
    dir: PathBuf,
    /// Keeps other builds out of the folder.
    _lock: File,
}

impl<'a> Project<'a> {
    pub fn lock(host: &'a dyn BuildHost, spec: ProjectSpec<'a>) -> Result<Project<'a>> {
        let dir = host.cache().path(Bucket::Folders, &cache::key_of(&spec));
        fs::create_dir_all(dir.join("target")).writing(&dir)?;
        let lock = File::create(dir.join("lock")).writing(&dir)?;
        lock.lock().writing(&dir)?;
        Ok(Project { host, spec, dir, _lock: lock })
    }

    /// Builds the crates that are used, and copies their libraries to `dir`.
    pub fn build(&self, CratesSpec { used, local, .. }: &CratesSpec, dir: &Path) -> Compiled<()> {
        self.host.announce(Activity::BuildingCrates { crates: used });
        let (target, features) = (self.dir.join("target"), format!("--features={}", used.join(",")));
        let metadata = self.fetch(local.clone(), &features)?;
        self.check_trust(used, &metadata)?;
        let artifacts = self.compile(&features, &target)?;

        let direct = nodes(&metadata).find(|node| is_root(node, &metadata)).map_or(&[][..], |root| &root.deps);
        let real_target = fs::canonicalize(&target).reading(&target)?;
        let mut externs = String::new();
        for artifact in &artifacts {
            // A macro can print a message of its own making, which must not lead out of the build.
            let library = library_of(artifact).and_then(|file| fs::canonicalize(file).ok());
            let Some(library) = library.filter(|file| file.starts_with(&real_target)) else { continue };
            let name = library.file_name().unwrap_or_default();
            // The project's folder holds as much again.
            self.host.cache().grew_by(fs::copy(&library, dir.join(name)).writing(dir)?);
            for edge in direct.iter().filter(|edge| edge.pkg == artifact.package_id) {
                externs += &format!("{}={}\n", edge.name, name.display());
            }
        }
        Ok(place(&dir.join(EXTERNS), externs)?)
    }

    pub fn resolve(&self) -> Result<Vec<Crate>> {
        let metadata = self.fetch(LocalCrates::default(), "--all-features")?;
        let resolved = nodes(&metadata).filter(|node| !is_root(node, &metadata)).filter_map(|node| {
            let package = metadata.packages.iter().find(|package| package.id == node.id)?;
            let dir = package.manifest_path.as_std_path().parent()?;
            let real =
                dir.strip_prefix(self.dir.join("local")).map_or(dir.to_owned(), |below| Path::new("/").join(below));
            let features = node.features.iter().map(ToString::to_string).collect();
            Some(Crate { name: package.name.to_string(), package: None, dir: Some(real), features: Some(features) })
        });
        Ok(resolved.collect())
    }

    fn manifest_path(&self) -> PathBuf {
        self.dir.join("package").join(MANIFEST)
    }

    fn manifest(&self) -> String {
        let mut dependencies = Table::new();
        for (name, declared) in self.spec.declared.crates {
            let mut table = match declared {
                Value::Table(table) => table.clone(),
                version => Table::from_iter([("version".to_owned(), version.clone())]),
            };
            if let Some(folder) = local::folder_of(declared) {
                let copy = mirrored(&self.dir.join("local"), folder);
                table.insert("path".to_owned(), copy.to_string_lossy().into_owned().into());
            }
            table.insert("optional".to_owned(), true.into());
            dependencies.insert(name.clone(), table.into());
        }
        let (debug, level) = (self.spec.debug, if self.spec.debug { 1 } else { 3 });
        format!(
            "[package]\nname = \"judge-crates\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[workspace]\n\n\
             [lib]\npath = \"lib.rs\"\n\n[profile.release]\nopt-level = {level}\ndebug = {debug}\n\
             debug-assertions = {debug}\noverflow-checks = {debug}\n\n{}",
            Table::from_iter([("dependencies".to_owned(), dependencies.into())])
        )
    }

    /// The Cargo of the same toolchain, past rustup's shim.
    fn cargo(&self) -> Result<PathBuf> {
        let beside = self.spec.rustc.path.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
        Some(beside).filter(|cargo| cargo.is_file()).or_else(|| which::which("cargo").ok()).ok_or_else(|| {
            Error::usage("crates need `cargo`, which is not on the PATH").help("install Rust, with rustup")
        })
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
        self.host.cancel().check()?;
        let output =
            output.map_err(|cause| Error::system(format!("cannot run Cargo: {cause}")).help("check the network"))?;
        if output.success {
            return Ok(output.stdout);
        }
        let messages = self.in_users_terms(&output.stderr);
        self.host.cache().check_room(&messages)?;
        Err(Error::usage("Cargo cannot get the declared crates")
            .in_file(self.host.settings_file())
            .detail(&messages[messages.find("error").unwrap_or(0)..])
            .help("check the names, versions and paths under [crates], and the network"))
    }

    /// Copies the sources of every fetched crate into the project, so the build needs nothing of the user's Cargo folder.
    fn fetch(&self, local: LocalCrates, features: &str) -> Result<Metadata> {
        let every = self.spec.declared.crates.keys().map(String::as_str);
        local.with(self.spec.declared, every)?.write_to(&self.dir.join("local"))?;
        place(&self.manifest_path(), self.manifest())?;
        place(&self.manifest_path().with_file_name("lib.rs"), "")?;
        let sources = self.ask(&["vendor".into(), "--respect-source-config".into(), self.dir.join("vendor").into()])?;
        place(&self.dir.join("sources.toml"), sources)?;
        let metadata = self.ask(&["metadata".into(), "--format-version=1".into(), features.into()])?;
        serde_json::from_slice(&metadata)
            .map_err(|cause| Error::system(format!("cannot read Cargo's metadata: {cause}")).help("update Rust"))
    }

    /// With no sandbox, code runs during a build only for crates that the user declared in their own settings.
    fn check_trust(&self, used: &[&str], metadata: &Metadata) -> Result<()> {
        let runs_code = |target: &Target| target.is_custom_build() || target.is_proc_macro();
        let package = metadata.packages.iter().find(|package| package.targets.iter().any(runs_code));
        let (Some(Package { name, .. }), false) = (package, self.spec.sandboxed) else { return Ok(()) };
        let own = self.host.trusted_crates()?;
        if used.iter().all(|&name| own.get(name) == self.spec.declared.crates.get(name)) {
            return Ok(());
        }
        let message = "has a build script or a procedural macro, and a workspace's run only in the sandbox";
        let own_dir = home::config_dir()?;
        let help = format!("if you trust it, move the [crates] table to the judge.toml in {}", own_dir.display());
        Err(Error::usage(format!("the crate {name} {message}")).in_file(self.host.settings_file()).help(help))
    }

    fn offline_build(&self, features: &str, target: &Path) -> Result<Program> {
        let cargo = self.cargo()?;
        // Cargo reads the settings of every folder above its own, and stops at one that the sandbox hides.
        let from_top: &[&str] = if cfg!(unix) { &["/bin/sh", "-c", "cd / && exec \"$0\" \"$@\""] } else { &[] };
        let mut command: Vec<OsString> = from_top.iter().map(OsString::from).chain([cargo.clone().into()]).collect();
        let options = "build --release --frozen --keep-going --quiet --message-format=json-render-diagnostics";
        command.extend(options.split(' ').chain([features]).map(OsString::from));
        command.extend(["--manifest-path".into(), self.manifest_path().into(), "--target-dir".into(), target.into()]);
        command.extend(["--config".into(), self.dir.join("sources.toml").into()]);
        let flags = format!("--cap-lints=allow\x1f--remap-path-prefix={}=/", self.dir.join("local").display());
        let env = vec![
            search_path([self.spec.rustc]),
            ("RUSTC".into(), self.spec.rustc.path.clone().into()),
            ("CARGO_ENCODED_RUSTFLAGS".into(), flags.into()),
        ];
        let readable = self.spec.rustc.readable().chain([cargo, self.dir.clone()]).collect();
        Ok(Program { command, env, readable, ..Program::default() })
    }

    fn compile(&self, features: &str, target: &Path) -> Compiled<Vec<Artifact>> {
        let mut cargo = self.offline_build(features, target)?;
        match self.run_rounds(&cargo, target) {
            Err(BuildError::Refused(messages)) if rename::was_refused(&messages) => {
                rename::copy_instead(&mut cargo, self.spec.rustc, self.host)?;
                self.run_rounds(&cargo, target)
            }
            outcome => outcome,
        }
    }

    fn run_rounds(&self, cargo: &Program, target: &Path) -> Compiled<Vec<Artifact>> {
        let launch = Launch { writable: &[target.to_owned()], ..Launch::new(cargo, Role::Compiler, CAPS) };
        let mut messages = String::new();
        for _ in 0..MAX_ROUNDS {
            let mut stdout = Vec::new();
            let execution = self.host.execute(&launch, &mut stdout)?;
            if execution.succeeded() {
                let lines = stdout.split(|&byte| byte == b'\n');
                return Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect());
            }
            messages = self.in_users_terms(&execution.stderr);
            self.host.cache().check_room(&messages)?;
            if !matches!(execution.ending, Ending::Exited(_)) {
                messages.insert_str(0, &format!("Cargo {}\n", self.host.describe_ending(&execution)));
            }
            if !messages.contains("(never executed)") {
                break;
            }
        }
        Err(BuildError::Refused(messages))
    }
}

fn nodes(metadata: &Metadata) -> impl Iterator<Item = &Node> {
    metadata.resolve.iter().flat_map(|resolve| &resolve.nodes)
}

fn is_root(node: &Node, metadata: &Metadata) -> bool {
    metadata.root_package().is_some_and(|root| root.id == node.id)
}

/// What only build scripts and macros use is not optimised, and a solution needs none of it.
fn library_of(artifact: &Artifact) -> Option<&Path> {
    let is_macro = artifact.target.is_proc_macro();
    if !is_macro && artifact.profile.opt_level == "0" {
        return None;
    }
    let extension = if is_macro { std::env::consts::DLL_EXTENSION } else { "rlib" };
    artifact.filenames.iter().find(|file| file.extension() == Some(extension)).map(|file| file.as_std_path())
}
