#!/usr/bin/env bash
# debian.sh BUILD OUTPUT: makes a Debian package in OUTPUT from a meson build whose prefix is /usr, and prints its path.
set -euo pipefail
build=$(realpath "$1")
output=$(realpath "$2")
work=$build/deb
root=$work/debian/rankscape
doc=$root/usr/share/doc/rankscape
version=$("$build/rankscape" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-Rankscape maintainers} <${DEBEMAIL:-maintainers@rankscape.invalid}>"

umask 022
rm -rf "$work"
mkdir -p "$root/DEBIAN"
meson install -C "$build" --no-rebuild --quiet --strip --destdir "$root" >&2
cd "$work"
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
chmod 644 "$root"/usr/lib/*/rankscape/*.so
if [ -e "$root/usr/bin/rankscape-mpi-openmpi" ]; then
    cp "$root"/usr/share/man/man1/rankscape-mpi{,-openmpi}.1
fi
gzip -9n "$root"/usr/share/man/man1/*
printf 'rankscape (%s) unstable; urgency=medium\n\n  * Built from the source tree.\n\n -- %s  %s\n' \
    "$version" "$maintainer" "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" | gzip -9n >"$doc/changelog.gz"
echo "Rankscape is the work of its maintainers. Its source tree states no licence." >"$doc/copyright"

# What is linked to Open MPI runs only under its launcher, so whoever uses that has it.
mapfile -t programs < <(find "$root/usr/bin" "$root/usr/lib" -type f ! -name '*-openmpi')
touch debian/control
linked=$(dpkg-shlibdeps -O --warnings=0 -l"$(echo "$root"/usr/lib/*/rankscape)" -xrankscape "${programs[@]}")

# The graphics libraries are loaded while the program runs, and fonts are found by name, so no tool can see these.
cat >"$root/DEBIAN/control" <<CONTROL
Package: rankscape
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: ${linked#*=}, libegl1, libgl1, libopengl0, libgl1-mesa-dri, fonts-inter | fonts-dejavu-core, mpich
Recommends: ffmpeg, fonts-dejavu-core, fonts-inter, libmpich-dev, make, openssh-client
Suggests: openmpi-bin, openxr-runtime
Section: devel
Priority: optional
Description: record, see and hear MPI programs
 Rankscape records an MPI program, or opens the trace of another tool, and says
 in plain words who made whom wait and what a fix would gain. It shows the run
 as a timeline or in 3D, and plays it as sound.
CONTROL
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
package=$output/rankscape_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >&2
echo "$package"
