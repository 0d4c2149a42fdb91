//! Which instructions the kernels use. The choice is made once, and then stored with the games.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::wasm::Simd128;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512, Sse4};

/// The kernels in use, such as `"avx2"`. All give the same results.
///
/// The names so far are `portable`, `sse4`, `avx2`, `avx512`, `neon` and `simd128`, and a later
/// release may add more. The environment variable `GRIDRULES_KERNEL` asks for one. If the processor
/// lacks it, the best one below it is used, and a name of another architecture is ignored.
///
/// ```
/// assert!(!gridrules::kernel_name().is_empty());
/// ```
pub fn kernel_name() -> &'static str {
    Kernel::chosen().name()
}

/// A set of vector instructions, with the proof that this processor has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    #[cfg(target_arch = "x86_64")]
    Sse4(Sse4),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(Simd128),
    /// Where there is no level, this one gives [`dispatch!`] an arm, and so its body a type.
    #[cfg(not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_feature = "simd128"
    )))]
    #[expect(dead_code, reason = "nothing can make it")]
    Absent(Never),
}

#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
)))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Never(std::convert::Infallible);

type Detect = fn() -> Option<Level>;

/// This architecture's levels, the best last.
const LEVELS: &[(&str, Detect)] = &[
    #[cfg(target_arch = "x86_64")]
    ("sse4", || Sse4::detect().map(Level::Sse4)),
    #[cfg(target_arch = "x86_64")]
    ("avx2", || Avx2::detect().map(Level::Avx2)),
    #[cfg(target_arch = "x86_64")]
    ("avx512", || Avx512::detect().map(Level::Avx512)),
    #[cfg(target_arch = "aarch64")]
    ("neon", || Neon::detect().map(Level::Neon)),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    ("simd128", || Some(Level::Simd128(Simd128::new()))),
];

/// A [`Level`], or none for the portable code.
///
/// All kernels give the same results, so two values that differ only in theirs are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel(Option<Level>);

thread_local! {
    static FORCED: Cell<Option<Kernel>> = const { Cell::new(None) };
}

impl Kernel {
    pub(crate) const PORTABLE: Self = Self(None);

    /// The kernel for a new game or batch.
    #[inline]
    pub(crate) fn chosen() -> Self {
        static CHOSEN: LazyLock<Kernel> = LazyLock::new(|| {
            let wanted = std::env::var("GRIDRULES_KERNEL").unwrap_or_default();
            Kernel::at_most(wanted.trim(), LEVELS)
        });
        FORCED.get().unwrap_or_else(|| *CHOSEN)
    }

    fn at_most(name: &str, levels: &[(&str, Detect)]) -> Self {
        if name.eq_ignore_ascii_case("portable") {
            return Self::PORTABLE;
        }
        let mut names = levels.iter().map(|(known, _)| known);
        let place = names.position(|known| known.eq_ignore_ascii_case(name));
        let allowed = place.map_or(levels, |place| &levels[..=place]);
        Self(allowed.iter().rev().find_map(|(_, detect)| detect()))
    }

    /// Every kernel that this processor can run, the best last.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let levels = LEVELS.iter().filter_map(|(_, detect)| detect());
        std::iter::once(None).chain(levels.map(Some)).map(Self)
    }

    /// Gives this kernel to whatever `make` makes on this thread.
    pub(crate) fn force<T>(self, make: impl FnOnce() -> T) -> T {
        let outer = FORCED.replace(Some(self));
        let made = make();
        FORCED.set(outer);
        made
    }

    /// This kernel without its 64-byte vectors, unless it was forced. They lower some processors'
    /// clocks, which only many full lanes repay.
    pub(crate) fn narrowed(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let (Some(avx2), None) = (self.avx2(), FORCED.get()) {
            return Self(Some(Level::Avx2(avx2)));
        }
        self
    }

    /// A [chosen](Self::chosen) kernel. WebAssembly's is fixed when it is built, and saying so keeps
    /// the portable code out of its modules.
    #[inline(always)]
    pub(crate) fn settled(self) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return Self(Some(Level::Simd128(Simd128::new())));
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Option<Level> {
        self.0
    }

    pub(crate) fn name(self) -> &'static str {
        use super::Simd;

        fn name<S: Simd>(_: S) -> &'static str {
            S::NAME
        }
        self.0
            .map_or("portable", |level| dispatch!(level, |simd| name(simd)))
    }

    /// Runs plain code, compiled a second time for AVX2 and its bit instructions.
    #[inline(always)]
    pub(crate) fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2() {
            return super::Simd::run(avx2, work);
        }
        work()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn avx2(self) -> Option<Avx2> {
        match self.0? {
            Level::Sse4(_) => None,
            Level::Avx2(avx2) => Some(avx2),
            Level::Avx512(avx512) => Some(super::Simd::x32(avx512)),
        }
    }
}

impl PartialEq for Kernel {
    #[inline(always)]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Kernel {}

impl Hash for Kernel {
    #[inline(always)]
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Evaluates an expression with a [`Level`]'s token, and with its instructions enabled.
macro_rules! dispatch {
    ($level:expr, |$simd:ident| $body:expr) => {{
        use $crate::base::vector::Level;
        match $level {
            #[cfg(target_arch = "x86_64")]
            Level::Sse4($simd) => $crate::base::vector::dispatch!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $crate::base::vector::dispatch!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $crate::base::vector::dispatch!(@run $simd, $body),
            #[cfg(target_arch = "aarch64")]
            Level::Neon($simd) => $crate::base::vector::dispatch!(@run $simd, $body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::Simd128($simd) => $crate::base::vector::dispatch!(@run $simd, $body),
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
            Level::Absent(_) => {
                let $simd = $crate::base::vector::Portable;
                $crate::base::vector::dispatch!(@run $simd, $body)
            }
        }
    }};
    (@run $simd:ident, $body:expr) => {
        $crate::base::vector::Simd::run($simd, #[inline(always)] || $body)
    };
}

/// [`dispatch!`] on a [`Kernel`], for the work of one game, which has no use for over 32 bytes.
///
/// The portable kernel evaluates the expression after `else`, or the same one on plain arrays.
macro_rules! dispatch_narrow {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        $crate::base::vector::dispatch_narrow!($kernel, |$simd| $body, else {
            let $simd = $crate::base::vector::Portable;
            $crate::base::vector::dispatch!(@run $simd, $body)
        })
    };
    ($kernel:expr, |$simd:ident| $body:expr, else $portable:expr) => {{
        let kernel: $crate::base::vector::Kernel = $kernel;
        #[cfg(target_arch = "x86_64")]
        let result = match (kernel.avx2(), kernel.level()) {
            (Some($simd), _) => $crate::base::vector::dispatch!(@run $simd, $body),
            (_, Some($crate::base::vector::Level::Sse4($simd))) => {
                $crate::base::vector::dispatch!(@run $simd, $body)
            }
            _ => $portable,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = match kernel.level() {
            Some(level) => $crate::base::vector::dispatch!(level, |$simd| $body),
            None => $portable,
        };
        result
    }};
}

pub(crate) use {dispatch, dispatch_narrow};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_best_level_up_to_it() {
        let best = Kernel::available().last().unwrap().name();
        for kernel in Kernel::available() {
            let name = kernel.name();
            assert_eq!(Kernel::at_most(&name.to_uppercase(), LEVELS).name(), name);
        }
        let foreign = if cfg!(target_arch = "x86_64") {
            "neon"
        } else {
            "avx2"
        };
        for ignored in ["", foreign] {
            assert_eq!(Kernel::at_most(ignored, LEVELS).name(), best);
        }
        let absent: (&str, Detect) = ("absent", || None);
        assert_eq!(
            Kernel::at_most("absent", &[LEVELS, &[absent]].concat()).name(),
            best
        );
        assert_eq!(
            Kernel::at_most("absent", &[&[absent], LEVELS].concat()).name(),
            "portable"
        );
    }
}
