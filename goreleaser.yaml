# `goreleaser release --snapshot --clean` builds all of this into dist/.
version: 2
project_name: adze

before:
  hooks:
    - bash packaging/extras.sh {{ .Version }}

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X adze/cmd.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs
      - { src: build/man/*, dst: man, strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The adze authors
    license: MIT
    section: devel
    description: |-
      File tools for coding agents, people and scripts
      Search, list, read, edit and patch files, and run commands, from a terminal,
      as JSON tool calls or over MCP.
    recommends: [bash]
    contents:
      - { src: build/man/*, dst: /usr/share/man/man1 }
      - { src: build/completions/adze.bash, dst: /usr/share/bash-completion/completions/adze }
      - { src: build/completions/adze.fish, dst: /usr/share/fish/vendor_completions.d/adze.fish }
      - { src: build/completions/_adze, dst: /usr/share/zsh/vendor-completions/_adze, packager: deb }
      - { src: build/completions/_adze, dst: /usr/share/zsh/site-functions/_adze, packager: rpm }
      - { src: README.md, dst: /usr/share/doc/adze/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/adze/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/adze/docs }
      - { src: LICENSE, dst: /usr/share/doc/adze/copyright }

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

changelog:
  disable: true

# The project has no host to publish to.
release:
  disable: true
