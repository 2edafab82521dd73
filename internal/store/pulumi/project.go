package pulumi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// A Project is what matters here of a Pulumi.yaml.
type Project struct {
	Name    string `json:"name"`
	Backend struct {
		URL string `json:"url,omitempty"`
	} `json:"backend"`
	StackConfigDir string `json:"-"`

	file string
}

// WorkDir returns the directory that pulumi works in.
func (c CLI) WorkDir() string {
	cwd := os.Getenv(cwdVariable)
	if filepath.IsAbs(cwd) {
		return cwd
	}
	return filepath.Join(c.Dir, cwd, ".")
}

// Project returns the project that pulumi finds, from its directory upwards. It is zero if there is none that
// can be read; pulumi itself then says what is wrong.
func (c CLI) Project() Project {
	dir, err := filepath.Abs(c.WorkDir())
	for err == nil {
		for _, name := range []string{"Pulumi.json", "Pulumi.yaml", "Pulumi.yml"} {
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				return parseProject(filepath.Join(dir, name), data)
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return Project{}
}

// parseProject takes each field that can be read, whatever is wrong with the others.
func parseProject(file string, data []byte) Project {
	project := Project{file: file}
	fields := yamltree.Fields{
		"name":           yamltree.Text(&project.Name),
		"backend":        yamltree.Fields{"url": yamltree.Text(&project.Backend.URL)}.Read,
		"stackConfigDir": yamltree.Text(&project.StackConfigDir),
	}
	_ = yamltree.ReadFirst(string(data), yamltree.FileLimits, func(top *yaml.Node) error {
		for key, read := range fields {
			_ = yamltree.Fields{key: read}.Read(top)
		}
		return nil
	})
	return project
}

// SplitName returns the project and the stack that a value of --stack stands for. The project is that of the
// directory unless the name has one, and "" if neither shows it.
func (c CLI) SplitName(name string) (project, stack string) {
	project, stack = snapshot.SplitStackName(name)
	if project == "" {
		project = c.Project().Name
	}
	return project, stack
}

// spareProjectFiles moves an import to an empty project where it would change the user's. Given a state whose
// secrets Pulumi Cloud encrypts, the CLI blanks the key fields of Pulumi.STACK.yaml in its directory, even if the
// stack is another project's or organization's, and the file belongs to a different stack of the same name.
func (c CLI) spareProjectFiles(request *call) (cleanUp func(), err error) {
	if !endangersProjectFiles(request.stack, request.input) {
		return func() {}, nil
	}
	dir, err := os.MkdirTemp("", "stack-doctor-")
	if err != nil {
		return nil, fmt.Errorf("making a directory to import in: %w", err)
	}
	cleanUp = func() { _ = os.RemoveAll(dir) } // it holds nothing of the state
	if err := c.writeEmptyProject(dir, request.stack); err != nil {
		cleanUp()
		return nil, err
	}
	request.elsewhere = dir
	return cleanUp, nil
}

// PrepareImportDir returns the directory in which the user's own `pulumi stack import` of a backup changes no files.
// Where that is not the project's, it makes an empty project beside the backup.
func (c CLI) PrepareImportDir(backup, stack string, export []byte) (string, error) {
	if !endangersProjectFiles(stack, export) {
		return c.Dir, nil
	}
	dir := backup + ".project"
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return dir, err
	}
	return dir, c.writeEmptyProject(dir, stack)
}

func endangersProjectFiles(stack string, export []byte) bool {
	return strings.Contains(stack, "/") && hasServiceSecrets(export)
}

func (c CLI) writeEmptyProject(dir, stack string) error {
	project := c.Project() // it may say which backend to use
	project.Name, _ = c.SplitName(stack)
	definition, err := json.Marshal(struct {
		Project
		Runtime string `json:"runtime"`
	}{project, "yaml"})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), definition, 0o600)
}

func hasServiceSecrets(export []byte) bool {
	document := property.Value{Raw: jsonscan.String(bytes.TrimSpace(export))}
	return document.Get("deployment", "secrets_providers", "type").Text() == "service"
}
