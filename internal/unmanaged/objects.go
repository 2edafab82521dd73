package unmanaged

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// An Object is what matters of a Kubernetes object, or of a List of them.
type Object struct {
	APIVersion string
	Kind       string
	Metadata   struct {
		Name, Namespace     string
		Labels, Annotations map[string]string
		OwnerReferences     []ownerReference
		ManagedFields       []managedFields
	}
	Items []Object
}

type ownerReference struct{ Kind, Name string }

type managedFields struct{ Manager string }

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
	for items := 0; start >= 0; items++ {
		scanner := jsonscan.NewScanner(text, start)
		items = scanner.LimitedValue(items, jsonscan.MaxItems)
		if scanner.Err() != nil {
			return nil, scanner.Err()
		}
		end := scanner.Offset()
		var document Object
		if err := json.Unmarshal(jsonscan.Bytes(text[start:end]), &document); err != nil {
			return nil, fmt.Errorf("the input is JSON, but not the output of kubectl get: %w", err)
		}
		documents = append(documents, document)
		start = objectAfter(text, end)
	}
	return documents, nil
}

// objectAfter is NextObject, but does not search a line for its end anew for each of the objects on it.
func objectAfter(text string, end int) int {
	if rest := strings.TrimLeft(text[end:], " \t"); strings.HasPrefix(rest, `{"`) {
		return len(text) - len(rest)
	}
	return jsonscan.NextObject(text, end)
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
