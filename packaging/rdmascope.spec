Name:           rdmascope
Version:        0.3.0
Release:        1%{?dist}
Summary:        Inspect and check InfiniBand and RoCE clusters
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc cmake ninja-build pkgconf-pkg-config scdoc
BuildRequires:  rdma-core-devel libmnl-devel json-c-devel zlib-devel uthash-devel ncurses-devel libevent-devel
BuildRequires:  sqlite-devel
# They are loaded when needed, so rpm does not see them.
Requires:       libibverbs sqlite-libs

%description
rdmascope finds the bad link in an InfiniBand fabric and the misconfigured
device in a host, and exports their state as JSON and Prometheus metrics.

It also replaces the usual diagnostic tools, command for command. Links with
their names are in %{_libexecdir}/rdmascope/bin, so both can be installed.

%prep
%setup -q

# Plain cmake, as its macros differ between distributions.
%build
%{?set_build_flags}
cmake -S . -B build -G Ninja -DCMAKE_INSTALL_PREFIX=%{_prefix} -DCMAKE_INSTALL_LIBEXECDIR=libexec -DRDMASCOPE_QUICK_START=OFF
cmake --build build

%install
DESTDIR=%{buildroot} cmake --install build

%files
%license LICENSE
%{_bindir}/rdmascope
%{_prefix}/libexec/rdmascope
%{_datadir}/bash-completion
%{_datadir}/rdmascope
%{_datadir}/zsh
%doc %{_datadir}/doc/rdmascope
%{_mandir}/man1/rdmascope*
