package pulumi

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// A StackConfig is what a stack's configuration file says of its key.
type StackConfig struct {
	Path string
	Salt string
	// Secure are the paths of its encrypted values, each from a key of the configuration.
	Secure []property.Path
}

// StackConfig reads the configuration file of a stack of the directory's project. Its Path is "" if there is no such
// file, or the stack is another project's.
func (c CLI) StackConfig(name string) (StackConfig, error) {
	project := c.Project()
	projectName, stack := c.SplitName(name)
	if project.file == "" || project.Name != projectName {
		return StackConfig{}, nil
	}
	dir := filepath.Join(filepath.Dir(project.file), project.StackConfigDir)
	path := filepath.Join(dir, "Pulumi."+stack+filepath.Ext(project.file))
	if given := os.Getenv(optionPrefix + "CONFIG_FILE"); filepath.IsAbs(given) {
		path = given
	} else if given != "" {
		path = filepath.Join(c.WorkDir(), given)
	}
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return StackConfig{}, nil
	}
	if err != nil {
		return StackConfig{}, err
	}
	return parseStackConfig(path, data)
}

func parseStackConfig(path string, data []byte) (StackConfig, error) {
	config := StackConfig{Path: path}
	err := yamltree.ReadFirst(string(data), yamltree.FileLimits, yamltree.Fields{
		"encryptionsalt": yamltree.Text(&config.Salt),
		"config":         config.readValues,
	}.Read)
	if _, isPastLimit := errors.AsType[yamltree.LimitError](err); isPastLimit {
		return StackConfig{}, fmt.Errorf("%s: %w", path, err)
	}
	if err != nil { // it may quote a value
		return StackConfig{}, fmt.Errorf("%s is not a stack's configuration in valid YAML", path)
	}
	return config, nil
}

func (c *StackConfig) readValues(node *yaml.Node) error {
	values := map[string]*yaml.Node{}
	err := yamltree.Each(node, func(key string, value *yaml.Node) error {
		values[key] = value
		return nil
	})
	for _, key := range slices.Sorted(maps.Keys(values)) {
		c.findSecure(property.Keys(key), values[key])
	}
	return err
}

func (c *StackConfig) findSecure(path property.Path, node *yaml.Node) {
	switch {
	case node.Kind == yaml.SequenceNode:
		for i, element := range node.Content {
			c.findSecure(path.Index(i), element)
		}
	case len(node.Content) == 2 && node.Content[0].Value == "secure" && node.Content[1].Tag == "!!str":
		c.Secure = append(c.Secure, path)
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			c.findSecure(path.Key(pair[0].Value), pair[1])
		}
	}
}
