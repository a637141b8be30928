//! Keeps the launcher's resident memory small, since the kernel starts a child's peak at that figure.
//!
//! Nearly all of it is code that the kernel mapped in case it was needed. Dropping it loses nothing: what is used
//! again comes back from the page cache. The data that the loader relocated is moved into a file, so that the same
//! holds for it.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::{io, slice};

use rustix::param::page_size;

use super::checked;

/// Below this nothing is dropped. It is 2 MiB more than the smallest program has of its own.
const MAX_RESIDENT: u64 = 2624 << 10;
/// One touch maps up to 2 MiB of a file at once, but never past the end of a mapping. So the code is cut into
/// mappings of this size, by giving every other one a flag that makes no difference.
const STRIPE: usize = 16 << 10;
/// With the finest stripes and the relocated data in a file, pages seldom need dropping. Setting that up costs more
/// than it saves in a few runs, so until this many only code is cut, and coarsely: nothing else is touched between
/// dropping the pages and `execve`.
const MANY_RUNS: usize = 12;
const FIRST_STRIPE: usize = 512 << 10;
/// Written to `clear_refs`, this resets the peak to the present size.
const RESET_PEAK: u8 = b'5';

pub struct Footprint {
    statm: File,
    clear_refs: File,
    segments: Segments,
    runs: usize,
    /// For the relocated data. It is made early, because the sandbox's filter would refuse it.
    empty_file: Option<File>,
}

impl Footprint {
    pub fn new() -> Option<Footprint> {
        let mut segments = Segments::default();
        // SAFETY: the callback gets the type of data that it expects.
        unsafe { libc::dl_iterate_phdr(Some(add_segments), (&raw mut segments).cast()) };
        cut(&segments.code, FIRST_STRIPE);
        let clear_refs = File::options().write(true).open("/proc/self/clear_refs").ok()?;
        let statm = File::open("/proc/self/statm").ok()?;
        Some(Footprint { statm, clear_refs, segments, runs: 0, empty_file: super::memory_file().ok() })
    }

    /// Call it before each run.
    pub fn count_run(&mut self) {
        self.runs += 1;
        if self.runs != MANY_RUNS {
            return;
        }
        if let (Some(pages), Some(file)) = (self.segments.relocated.take(), self.empty_file.take())
            && move_into(file, &pages).is_ok()
        {
            self.segments.read_only.push(pages);
        }
        cut(&self.segments.read_only, STRIPE);
    }

    fn resident(&self) -> Option<u64> {
        let mut buffer = [0; 128];
        let length = self.statm.read_at(&mut buffer, 0).ok()?;
        let pages = buffer[..length].split(|&byte| byte == b' ').nth(1)?;
        Some(pages.iter().fold(0, |number, digit| number * 10 + u64::from(digit & 0xf)) * page_size() as u64)
    }

    /// Call it as the last thing before `execve`. It allocates nothing.
    pub fn shrink(&self) {
        // A constant would be read from the pages that are dropped.
        let (clear_refs, request) = (self.clear_refs.as_raw_fd(), RESET_PEAK);
        if self.resident().is_none_or(|resident| resident > MAX_RESIDENT) {
            for range in &self.segments.read_only {
                // SAFETY: these pages are never written, so they read the same when they come back from their file.
                unsafe { libc::madvise(range.start as *mut c_void, range.end - range.start, libc::MADV_DONTNEED) };
            }
        }
        // Even a small launcher may have an old peak, from before the kernel reclaimed its pages.
        // SAFETY: the descriptor is open. A failure only makes the smallest programs look larger.
        unsafe { libc::write(clear_refs, (&raw const request).cast(), 1) };
    }
}

/// Replaces read-only pages with a mapping of `file`, which is given the same bytes.
fn move_into(file: File, pages: &Range<usize>) -> io::Result<()> {
    let (start, flags) = (pages.start as *mut c_void, libc::MAP_PRIVATE | libc::MAP_FIXED);
    // SAFETY: the pages are mapped and never written, so nothing can tell them from their copy.
    unsafe {
        let copy = super::fill_and_seal(file, slice::from_raw_parts(start.cast(), pages.len()))?;
        checked(libc::mmap(start, pages.len(), libc::PROT_READ, flags, copy.as_raw_fd(), 0) as isize)?;
    }
    Ok(())
}

/// Ranges of whole pages in this process.
#[derive(Default)]
struct Segments {
    read_only: Vec<Range<usize>>,
    /// Those of `read_only` that are executable.
    code: Vec<Range<usize>>,
    /// What the loader wrote once and then made read-only, in the executable. That is the first object listed.
    relocated: Option<Range<usize>>,
}

fn cut(segments: &[Range<usize>], stripe: usize) {
    for range in segments.iter().filter(|range| range.len() > stripe) {
        // SAFETY: these calls only choose whether the pages are in a core dump.
        unsafe {
            libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_DODUMP);
            for start in range.clone().step_by(2 * stripe) {
                libc::madvise(start as *mut c_void, stripe.min(range.end - start), libc::MADV_DONTDUMP);
            }
        }
    }
}

unsafe extern "C" fn add_segments(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description, and `Footprint::new` its `Segments`.
    let (object, found) = unsafe { (&*object, &mut *found.cast::<Segments>()) };
    let segments = unsafe { slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let page = page_size();
    for segment in segments {
        let start = object.dlpi_addr as usize + segment.p_vaddr as usize;
        let whole_pages = start.next_multiple_of(page)..(start + segment.p_filesz as usize) / page * page;
        if whole_pages.is_empty() {
            continue;
        }
        if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0 {
            if segment.p_flags & libc::PF_X != 0 {
                found.code.push(whole_pages.clone());
            }
            found.read_only.push(whole_pages);
        } else if segment.p_type == libc::PT_GNU_RELRO {
            found.relocated.get_or_insert(whole_pages);
        }
    }
    0
}
