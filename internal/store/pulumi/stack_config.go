package pulumi

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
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
	var file struct {
		EncryptionSalt string
		Config         map[string]yaml.Node
	}
	if err != nil {
		return StackConfig{}, err
	}
	if yaml.Unmarshal(data, &file) != nil { // its error may quote a value
		return StackConfig{}, fmt.Errorf("%s is not a stack's configuration in valid YAML", path)
	}
	config := StackConfig{Path: path, Salt: file.EncryptionSalt}
	for _, key := range slices.Sorted(maps.Keys(file.Config)) {
		config.findSecure(property.Keys(key), new(file.Config[key]))
	}
	return config, nil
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
