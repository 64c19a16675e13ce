# `need_targets VERSION TARGET...` sees that Rust can build for those targets. Where rustup cannot add them, it takes
# that version of Rust from conda-forge with micromamba, and puts it first on the PATH.
need_targets() {
    local version=$1 toolchain=$CARGO_TARGET_DIR/rust-$1 target missing=()
    shift
    [[ -x $toolchain/bin/rustc ]] && PATH=$toolchain/bin:$PATH
    for target; do
        [[ -d $(rustc --print target-libdir --target "$target") ]] || missing+=("$target")
    done
    if ((${#missing[@]})) && ! rustup target add "${missing[@]}"; then
        echo "rustup cannot add ${missing[*]}, so this takes Rust $version from conda-forge."
        local packages=(rust "${@/#/rust-std-}")
        micromamba create -qy -p "$toolchain" -c conda-forge "${packages[@]/%/=$version}"
        PATH=$toolchain/bin:$PATH
    fi
    # conda-forge's Rust would look for a linker of its own.
    [[ $(command -v rustc) != "$toolchain"/* ]] || export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}
