# OpenSM loads a plugin only if it was built for exactly its version.
%{!?opensm_version: %global opensm_version %(rpm -q --quiet opensm-devel && rpm -q --qf '%%{VERSION}' opensm-devel || echo 0)}

Name:           ibweave
Version:        0.2.0
Release:        1%{?dist}
Summary:        Route, verify and compare InfiniBand forwarding tables
License:        BSD-2-Clause
Group:          Productivity/Networking/Routing
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  cmake >= 3.20
BuildRequires:  gcc-c++ >= 11
BuildRequires:  make
BuildRequires:  cli11-devel
BuildRequires:  fmt-devel
BuildRequires:  json-devel
BuildRequires:  opensm-devel >= 3.3.23
BuildRequires:  rdma-core-devel
Suggests:       %{name}-opensm = %{version}-%{release}
Suggests:       ibsim
Suggests:       infiniband-diags

%description
The ibweave command reads a capture of an InfiniBand fabric, computes
forwarding tables for it, and checks any tables for lost pairs, credit loops
and balance. It also dumps a running subnet's tables, compares two sets,
simulates traffic on them and draws a report. It commands the plugin, as to
drain a cable, and can keep the tables of another subnet manager up to date.

%package opensm
Summary:        Deadlock-free InfiniBand routing engines for OpenSM
Group:          Productivity/Networking/Routing
Requires:       opensm = %{opensm_version}

%description opensm
A plugin that adds routing engines for fat trees, KNS, dragonfly, HyperX and
arbitrary or damaged fabrics to the stock OpenSM subnet manager. It can also
verify the tables of OpenSM's own engines, and send them in safe stages.
Installing it changes no opensm.conf and starts nothing.

%package libs
Summary:        Library to route InfiniBand fabrics and check forwarding tables
Group:          System/Libraries

%description libs
It reads or generates a fabric, routes it free of deadlock, and verifies,
compares and simulates forwarding tables. It needs no OpenSM.

%package devel
Summary:        Development files for the ibweave library
Group:          Development/Libraries/C and C++
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
Headers, a CMake package and a pkg-config file, for programs that use the
ibweave library and for routing engines that its OpenSM plugin loads.

%prep
%autosetup

%build
CXXFLAGS="%{optflags}" cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DIBWEAVE_TESTS=OFF \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=64 \
    -DCMAKE_INSTALL_PREFIX=%{_prefix} -DCMAKE_INSTALL_LIBDIR=%{_lib} -DCMAKE_INSTALL_SO_NO_EXE=0 \
    -DCMAKE_INSTALL_DOCDIR=%{_docdir}/%{name} %{?cmake_options}
cmake --build build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build

%post libs -p /sbin/ldconfig
%postun libs -p /sbin/ldconfig

%files
%license LICENSE
%doc %{_docdir}/%{name}
%{_bindir}/ibweave
%{_bindir}/ibweave-run-pairs
%{_mandir}/man1/ibweave.1*
%{_mandir}/man1/ibweave-run-pairs.1*
%{_mandir}/man7/ibweave-engines.7*
%{_datadir}/bash-completion/completions/ibweave

%files opensm
%license LICENSE
%{_libdir}/libibweave.so
%{_libdir}/ibweave/

%files libs
%license LICENSE
%{_libdir}/libibweave-routing.so.*

%files devel
%{_includedir}/ibweave/
%{_libdir}/libibweave-routing.so
%{_libdir}/cmake/ibweave/
%{_libdir}/pkgconfig/ibweave.pc

%changelog
* Wed Dec 30 2026 The ibweave contributors <ibweave@project.invalid> - 0.2.0-1
- Add the library and its development files.
