package unmanaged

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/stack-doctor/stack-doctor/internal/document/yamltree"
)

// listingLimits leave room for thousands of objects with their managed fields. kubectl itself writes no aliases.
var listingLimits = yamltree.Limits{MiB: 64, Entries: 2_000_000, AliasedValues: 400_000, AliasedMiB: 16}

func decodeYAML(text string) ([]Object, error) {
	var documents []Object
	for top, err := range yamltree.Documents(text, listingLimits) {
		if _, isPastLimit := errors.AsType[yamltree.LimitError](err); isPastLimit {
			return nil, fmt.Errorf("%w; use kubectl get with -o json", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%w%s", withoutContent(err), yamltree.Hint(text))
		}
		if yamltree.IsNull(top) {
			continue
		}
		var document Object
		if err := readObject(&document)(top); err != nil {
			return nil, withoutContent(err)
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func readObject(o *Object) yamltree.Reader {
	meta := &o.Metadata
	return yamltree.Fields{
		"apiVersion": yamltree.Text(&o.APIVersion),
		"kind":       yamltree.Text(&o.Kind),
		"items":      yamltree.List(&o.Items, readObject),
		"metadata": yamltree.Fields{
			"name":            yamltree.Text(&meta.Name),
			"namespace":       yamltree.Text(&meta.Namespace),
			"labels":          yamltree.TextMap(&meta.Labels),
			"annotations":     yamltree.TextMap(&meta.Annotations),
			"ownerReferences": yamltree.List(&meta.OwnerReferences, readOwnerReference),
			"managedFields":   yamltree.List(&meta.ManagedFields, readManagedFields),
		}.Read,
	}.Read
}

func readOwnerReference(owner *ownerReference) yamltree.Reader {
	return yamltree.Fields{"kind": yamltree.Text(&owner.Kind), "name": yamltree.Text(&owner.Name)}.Read
}

func readManagedFields(fields *managedFields) yamltree.Reader {
	return yamltree.Fields{"manager": yamltree.Text(&fields.Manager)}.Read
}

var lineInError = regexp.MustCompile(`^(?:yaml: )?line (\d+)`)

// withoutContent keeps only the line of an error of the parser's, whose message may quote a Secret.
func withoutContent(err error) error {
	const problem = "the input is not the output of kubectl get with -o json or -o yaml"
	if match := lineInError.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("line %s: %s", match[1], problem)
	}
	return errors.New(problem)
}
