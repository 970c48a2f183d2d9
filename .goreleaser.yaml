version: 2
project_name: tfrepair

before:
  hooks:
    - make manual

builds:
  - main: ./cmd/tfrepair
    env: [CGO_ENABLED=0]
    flags: [-buildvcs=false, -trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }} -X main.commit={{ .ShortCommit }} -X main.date={{ .CommitDate }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs/*
      - { src: build/completions/*, dst: completions }
      - { src: build/man/*, dst: man }

nfpms:
  - formats: [deb]
    description: Diagnoses and repairs stuck Terraform and OpenTofu runs
    maintainer: The tfrepair authors
    license: MIT
    section: admin
    contents:
      - { src: build/completions/tfrepair.bash, dst: /usr/share/bash-completion/completions/tfrepair }
      - { src: build/completions/tfrepair.zsh, dst: /usr/share/zsh/vendor-completions/_tfrepair }
      - { src: build/completions/tfrepair.fish, dst: /usr/share/fish/vendor_completions.d/tfrepair.fish }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: LICENSE, dst: /usr/share/doc/tfrepair/copyright }

checksum:
  name_template: checksums.txt

# The artefacts stay in dist/.
release:
  disable: true
changelog:
  disable: true
