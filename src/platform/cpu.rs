//! Choosing the instruction set at run time.
//!
//! Hot code is generic over a [`Cpu`] token, so it is compiled once for each path. Features do not
//! follow a call that is not inlined: every recursive or out-of-line hot function wraps its body in
//! [`Cpu::enter`], and what it calls is `#[inline(always)]`.
#![allow(unsafe_code)]

use std::sync::LazyLock;

/// Proof that an instruction set may be used.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// Runs `body` inside a function compiled for this instruction set.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// The token that the AVX2 kernels ask for, if this is their path.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

/// What every CPU of the target can run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// AVX2, BMI1, BMI2, LZCNT and POPCNT. Only [`Avx2::detect`] makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn tuned<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only where `detect` found every one of these features.
        unsafe { tuned(body) }
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }
}

/// One of the tokens, as a run-time value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CpuPath {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl CpuPath {
    /// The fastest path of this machine, unless `NEGAPLY_CPU=portable` asks for the plain one.
    pub(crate) fn in_use() -> Self {
        static PATH: LazyLock<CpuPath> = LazyLock::new(|| match std::env::var_os("NEGAPLY_CPU") {
            Some(name) if name.eq_ignore_ascii_case("portable") => CpuPath::Portable,
            _ => CpuPath::fastest(),
        });
        *PATH
    }

    fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = Avx2::detect() {
            return Self::Avx2(token);
        }
        Self::Portable
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
        }
    }
}

/// Evaluates an expression that is generic over the token with the token of the path in use.
macro_rules! dispatch {
    (|$cpu:ident| $body:expr) => {
        match $crate::platform::cpu::CpuPath::in_use() {
            $crate::platform::cpu::CpuPath::Portable => {
                let $cpu = $crate::platform::cpu::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::platform::cpu::CpuPath::Avx2($cpu) => $body,
        }
    };
}
pub(crate) use dispatch;

/// Starts loading `target` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(target: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = target;
}
