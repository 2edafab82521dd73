// Command dist builds the release archives and their checksums. `make dist` runs it.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const versionVariable = "github.com/stack-doctor/stack-doctor/internal/cli.version"

func main() {
	version := flag.String("version", "devel", "the release's version")
	out := flag.String("out", "dist", "the directory for the archives")
	flag.Parse()
	if err := release(*version, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		archive, ending, err := build(version, system, architecture)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		name := fmt.Sprintf("stack-doctor_%s_%s_%s%s", version, system, architecture, ending)
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums.Bytes(), 0o644)
}

func build(version, system, architecture string) (archive []byte, ending string, err error) {
	stage, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X "+versionVariable+"="+version,
		"-o", stage+string(filepath.Separator), ".")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return nil, "", err
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, "", err
		}
		if err := os.WriteFile(filepath.Join(stage, name), text, 0o644); err != nil {
			return nil, "", err
		}
	}
	for _, dir := range []string{"docs", "examples", "scripts"} {
		if err := os.CopyFS(filepath.Join(stage, dir), os.DirFS(dir)); err != nil {
			return nil, "", err
		}
	}

	var packed bytes.Buffer
	if system == "windows" {
		err = pack(zip.NewWriter(&packed), stage)
		return packed.Bytes(), ".zip", err
	}
	compressed := gzip.NewWriter(&packed)
	err = errors.Join(pack(tar.NewWriter(compressed), stage), compressed.Close())
	return packed.Bytes(), ".tar.gz", err
}

type archiver interface {
	AddFS(fs.FS) error
	io.Closer
}

func pack(archive archiver, dir string) error {
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
}
