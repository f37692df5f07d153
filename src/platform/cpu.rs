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

    /// The token that the SIMD kernels ask for, if this is their path.
    fn simd(self) -> Option<Simd>;
}

/// What every CPU of the target can run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn simd(self) -> Option<Simd> {
        None
    }
}

/// AVX2 with BMI1, BMI2, LZCNT and POPCNT, or NEON. Only [`Simd::in_use`] makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd(());

impl Simd {
    /// The token, if this machine has the features and `NEGAPLY_CPU=portable` does not forbid them.
    pub(crate) fn in_use() -> Option<Self> {
        static IS_USED: LazyLock<bool> = LazyLock::new(|| {
            let wanted = std::env::var_os("NEGAPLY_CPU").unwrap_or_default();
            !wanted.eq_ignore_ascii_case("portable") && has_simd()
        });
        IS_USED.then_some(Self(()))
    }
}

fn has_simd() -> bool {
    cfg_select! {
        target_arch = "x86_64" => {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        }
        _ => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
    }
}

impl Cpu for Simd {
    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        #[inline]
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt"))]
        unsafe fn tuned<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` exists only where `has_simd` found every one of these features.
        unsafe { tuned(body) }
    }

    #[inline(always)]
    fn simd(self) -> Option<Simd> {
        Some(self)
    }
}

pub(crate) fn path_name() -> &'static str {
    let simd = if cfg!(target_arch = "aarch64") { "neon" } else { "avx2" };
    Simd::in_use().map_or("portable", |_| simd)
}

/// Evaluates an expression that is generic over the token with the token of the path in use.
macro_rules! dispatch {
    (|$cpu:ident| $body:expr) => {
        match ($crate::platform::cpu::Simd::in_use(), $crate::platform::cpu::Portable) {
            (Some($cpu), _) => $body,
            (None, $cpu) => $body,
        }
    };
}

/// Calls a function of the caller's module `simd` if `cpu` allows it, and else its twin in `portable`.
macro_rules! kernel {
    ($cpu:ident, $name:ident($($argument:expr),*)) => {
        match $cpu.simd() {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Some(token) => simd::$name(token, $($argument),*),
            _ => portable::$name($($argument),*),
        }
    };
}
pub(crate) use {dispatch, kernel};

/// Starts loading `target` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(target: &T) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can see.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast()) }
        }
        target_arch = "aarch64" => {
            // SAFETY: every such CPU has this instruction, which changes nothing that a program can see.
            unsafe {
                std::arch::asm!("prfm pldl1keep, [{}]", in(reg) std::ptr::from_ref(target), options(nostack, readonly, preserves_flags));
            }
        }
        _ => {
            _ = target;
        }
    }
}
