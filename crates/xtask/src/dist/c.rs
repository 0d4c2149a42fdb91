//! The archive for C: the header, both libraries, and what pkg-config and CMake read.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Checkout, Package, VERSION, archive, notices};
use crate::c::shared_library;
use crate::stage::stage;

pub const PACKAGE: Package = Package {
    name: "c",
    build,
    check,
};

/// The crate of the libraries.
pub const CRATE: &str = "bindings/c";
const TEMPLATES: &str = "bindings/c/package";
const MSVC: bool = cfg!(target_env = "msvc");

const STATIC_LIBRARY: &str = if MSVC {
    "gridrules.lib"
} else {
    "libgridrules.a"
};

/// What a program links to on Windows, in place of the DLL.
const IMPORT_LIBRARY: &str = if MSVC {
    "gridrules.dll.lib"
} else {
    "libgridrules.dll.a"
};

/// Without a name of its own, a shared library is recorded in programs by the path that it had.
const NAMING: &[&str] = if cfg!(windows) {
    &[]
} else if cfg!(target_vendor = "apple") {
    &["-Clink-arg=-Wl,-install_name,@rpath/libgridrules.dylib"]
} else {
    &["-Clink-arg=-Wl,-soname,libgridrules.so"]
};

/// Where rustc lists, beside the libraries, those of the system that the static one needs.
const SYSTEM_LIBRARIES: &str = "gridrules-system-libraries.txt";

/// Builds this machine's libraries, and gives their folder.
pub fn build_libraries(shell: &Shell, checkout: &Checkout) -> Result<PathBuf> {
    let _inside = shell.push_dir(&checkout.root);
    let release = checkout.root.join("target/release");
    let list = release.join(SYSTEM_LIBRARIES);
    cmd!(shell, "cargo rustc --release --locked -p gridrules-c")
        .args(["--target-dir", "target", "--"])
        .arg(format!("--print=native-static-libs={}", list.display()))
        .args(NAMING)
        .run()?;
    Ok(release)
}

fn build(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let folder = archive::native_folder(shell, "c")?;
    notices::write(shell, checkout, CRATE, &shell.create_dir(&folder)?)?;
    let release = build_libraries(shell, checkout)?;
    let shared = shared_library();
    let shared_folder = if cfg!(windows) { "bin" } else { "lib" };

    let mut files = vec![
        (checkout.root.join("LICENSE"), ""),
        (checkout.root.join("include/gridrules.h"), "include"),
        (release.join(STATIC_LIBRARY), "lib"),
        (release.join(&shared), shared_folder),
    ];
    if cfg!(windows) {
        files.push((release.join(IMPORT_LIBRARY), "lib"));
    }
    for (file, place) in files {
        shell.copy_file(file, shell.create_dir(format!("{folder}/{place}"))?)?;
    }

    // CMake would take MSVC's `/defaultlib:` for a path, and the linker accepts a dash as well.
    let system = shell.read_file(release.join(SYSTEM_LIBRARIES))?;
    let system = system.replace("/defaultlib:", "-defaultlib:");
    // The C compiler adds the unwinder that suits the link, and this one would fail a static link.
    let system = system.replace("-lgcc_s ", "");
    let values = [
        ("@VERSION@", VERSION),
        ("@MAJOR_VERSION@", env!("CARGO_PKG_VERSION_MAJOR")),
        ("@POINTER_SIZE@", &size_of::<usize>().to_string()),
        ("@STATIC_LIBRARY@", &format!("lib/{STATIC_LIBRARY}")),
        ("@SHARED_LIBRARY@", &format!("{shared_folder}/{shared}")),
        ("@IMPORT_LIBRARY@", &format!("lib/{IMPORT_LIBRARY}")),
        ("@SYSTEM_LIBRARIES@", system.trim()),
    ];
    for (name, place) in [
        ("gridrules.pc", "pkgconfig"),
        ("gridrules-config.cmake", "cmake/gridrules"),
        ("gridrules-config-version.cmake", "cmake/gridrules"),
    ] {
        let template = checkout.root.join(format!("{TEMPLATES}/{name}.in"));
        let mut text = shell.read_file(template)?;
        for (placeholder, value) in values {
            text = text.replace(placeholder, value);
        }
        shell.write_file(format!("{folder}/lib/{place}/{name}"), text)?;
    }
    archive::pack(shell, checkout, &folder, archive::NATIVE)
}

fn check(shell: &Shell, checkout: &Checkout) -> Result<()> {
    let folder = archive::native_folder(shell, "c")?;
    archive::unpack(
        shell,
        checkout,
        &checkout.built(shell, &folder, archive::NATIVE)?,
    )?;
    checkout.check_licence(shell, &folder)?;
    notices::check(shell, checkout, CRATE, &[notices::HOST], folder.as_ref())?;
    for file in ["CMakeLists.txt", "play.c"] {
        shell.copy_file(checkout.consumer(file), file)?;
    }
    // `cargo run` points these at the checkout's debug build, which would be loaded instead.
    let _paths = ["LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"]
        .map(|variable| shell.push_env(variable, ""));

    let prefix = shell.current_dir().join(folder);
    stage("CMake", || play_with_cmake(shell, &prefix))?;
    if cfg!(unix) {
        stage("pkg-config", || play_with_pkg_config(shell, &prefix))?;
    }
    Ok(())
}

fn play_with_cmake(shell: &Shell, prefix: &Path) -> Result<()> {
    cmd!(shell, "cmake -S . -B build -DCMAKE_PREFIX_PATH={prefix}")
        .arg(format!("-DWANTED_VERSION={VERSION}"))
        .run()?;
    cmd!(shell, "cmake --build build --config Release").run()?;
    for linkage in ["shared", "static"] {
        let program = format!("build/bin/play_{linkage}{EXE_SUFFIX}");
        shell.cmd(shell.current_dir().join(program)).run()?;
    }
    Ok(())
}

fn play_with_pkg_config(shell: &Shell, prefix: &Path) -> Result<()> {
    let _path = shell.push_env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    let play = |options: &str| {
        let line = format!("cc play.c {options} -o play && ./play");
        cmd!(shell, "sh -c {line}").run()
    };
    cmd!(shell, "pkg-config --exact-version={VERSION} gridrules").run()?;
    play(
        "$(pkg-config --cflags --libs gridrules) \
         -Wl,-rpath,$(pkg-config --variable=libdir gridrules)",
    )?;
    // A linker takes the static library only where there is no shared one.
    shell.remove_path(prefix.join("lib").join(shared_library()))?;
    let statically = "$(pkg-config --cflags --libs --static gridrules)";
    play(statically)?;
    if cfg!(target_os = "linux") {
        play(&format!("-static {statically}"))?;
    }
    Ok(())
}
