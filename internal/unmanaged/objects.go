package unmanaged

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// An Object is what matters of a Kubernetes object, or of a List of them.
type Object struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct {
		Name, Namespace     string
		Labels, Annotations map[string]string
		OwnerReferences     []struct{ Kind, Name string } `yaml:"ownerReferences"`
		ManagedFields       []struct{ Manager string }    `yaml:"managedFields"`
	}
	Items []Object
}

func (o Object) kind() kube.Kind { return kube.NewKind(o.APIVersion, o.Kind) }

// Argument returns the object as kubectl names it: kind.group/name.
func (o Object) Argument() string {
	return strings.TrimSuffix(strings.ToLower(o.Kind)+"."+o.kind().Group, ".") + "/" + o.Metadata.Name
}

// ParseObjects reads the output of `kubectl get -o json` or `-o yaml`: objects, Lists, or nothing.
func ParseObjects(data []byte) ([]Object, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	var documents []Object
	if start := jsonscan.NextObject(text, 0); start >= 0 && !strings.Contains(text[:start], "apiVersion") {
		documents, err = decodeJSON(text, start)
	} else {
		documents, err = decodeYAML(text)
	}
	if err != nil {
		return nil, err
	}
	return flatten(nil, documents)
}

func decodeJSON(text string, start int) ([]Object, error) {
	var documents []Object
	for start >= 0 {
		scanner := jsonscan.NewScanner(text, start)
		_, end := scanner.Value()
		if scanner.Err() != nil {
			return nil, scanner.Err()
		}
		var document Object
		if err := json.Unmarshal(jsonscan.Bytes(text[start:end]), &document); err != nil {
			return nil, fmt.Errorf("the input is JSON, but not the output of kubectl get: %w", err)
		}
		documents = append(documents, document)
		start = jsonscan.NextObject(text, end)
	}
	return documents, nil
}

var lineInError = regexp.MustCompile(`:\s+line (\d+)`)

func decodeYAML(text string) ([]Object, error) {
	var documents []Object
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document *Object
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, notKubectlOutput(err)
		case document != nil:
			documents = append(documents, *document)
		}
	}
}

// notKubectlOutput keeps only the line of the YAML decoder's error, whose message may quote a Secret.
func notKubectlOutput(err error) error {
	const problem = "the input is not the output of kubectl get with -o json or -o yaml"
	if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("line %s: %s", match[1], problem)
	}
	return errors.New(problem)
}

// flatten appends the documents to objects, with each List replaced by its items.
func flatten(objects, documents []Object) ([]Object, error) {
	for _, document := range documents {
		var err error
		switch {
		case strings.HasSuffix(document.Kind, "List") && document.Metadata.Name == "":
			objects, err = flatten(objects, document.Items)
		case document.APIVersion == "" || document.Kind == "" || document.Metadata.Name == "":
			err = fmt.Errorf("object %d lacks its apiVersion, kind or name, so this is not the output of kubectl get",
				len(objects)+1)
		default:
			objects = append(objects, document)
		}
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}
