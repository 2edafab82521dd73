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
		archives, err := build(version, system, architecture)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, a := range archives {
			if err := os.WriteFile(filepath.Join(out, a.name), a.data, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(a.data), a.name)
			fmt.Println(filepath.Join(out, a.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums.Bytes(), 0o644)
}

type archive struct {
	name string
	data []byte
}

// build returns a platform's plain archive, and the one for `pulumi plugin install`.
func build(version, system, architecture string) (archives []archive, err error) {
	stage, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	program, ending, packPlain := "stack-doctor", ".tar.gz", packTar
	if system == "windows" {
		program, ending, packPlain = "stack-doctor.exe", ".zip", packZip
	}
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X "+versionVariable+"="+version,
		"-o", filepath.Join(stage, program), ".")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	compile.Stderr = os.Stderr
	if err := errors.Join(compile.Run(), copyDocs(stage)); err != nil {
		return nil, err
	}
	plain, err := packPlain(stage)
	if err != nil {
		return nil, err
	}

	// Pulumi prescribes both names, and a tar on every system.
	const prefix = "pulumi-tool-"
	if err := os.Rename(filepath.Join(stage, program), filepath.Join(stage, prefix+program)); err != nil {
		return nil, err
	}
	plugin, err := packTar(stage)
	semantic := "v" + strings.TrimPrefix(version, "v")
	return []archive{
		{fmt.Sprintf("stack-doctor_%s_%s_%s%s", version, system, architecture, ending), plain},
		{fmt.Sprintf("%sstack-doctor-%s-%s-%s.tar.gz", prefix, semantic, system, architecture), plugin},
	}, err
}

func copyDocs(stage string) error {
	for _, name := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(stage, name), text, 0o644); err != nil {
			return err
		}
	}
	for _, dir := range []string{"docs", "examples", "scripts"} {
		if err := os.CopyFS(filepath.Join(stage, dir), os.DirFS(dir)); err != nil {
			return err
		}
	}
	return nil
}

func packZip(dir string) ([]byte, error) {
	var packed bytes.Buffer
	err := pack(zip.NewWriter(&packed), dir)
	return packed.Bytes(), err
}

func packTar(dir string) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	err := errors.Join(pack(tar.NewWriter(compressed), dir), compressed.Close())
	return packed.Bytes(), err
}

type archiver interface {
	AddFS(fs.FS) error
	io.Closer
}

func pack(archive archiver, dir string) error {
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
}
