package report

import (
	"cmp"
	"io"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/unmanaged"
)

// Objects writes a row for each object.
func (p *Printer) Objects(verdicts []unmanaged.Verdict) {
	if len(verdicts) == 0 {
		p.Line(Plain, "There are no objects in the input.")
		return
	}
	rows := [][]string{{"STATUS", "NAMESPACE", "OBJECT", "REASON"}}
	for _, v := range verdicts {
		namespace := cmp.Or(v.Object.Metadata.Namespace, "-")
		rows = append(rows, []string{string(v.Status), namespace, v.Object.Argument(), v.Reason})
	}
	p.table(rows)
}

// ObjectArguments returns an object as arguments for kubectl.
func ObjectArguments(object unmanaged.Object) string {
	if object.Metadata.Namespace == "" {
		return object.Argument()
	}
	return "-n " + object.Metadata.Namespace + " " + object.Argument()
}

// ObjectsJSON writes the verdicts for programs.
func ObjectsJSON(out io.Writer, source string, verdicts []unmanaged.Verdict) error {
	type jsonObject struct {
		APIVersion string           `json:"apiVersion"`
		Kind       string           `json:"kind"`
		Namespace  string           `json:"namespace"`
		Name       string           `json:"name"`
		Status     unmanaged.Status `json:"status"`
		Reason     string           `json:"reason"`
		URN        snapshot.URN     `json:"urn"`
	}
	objects := make([]jsonObject, len(verdicts))
	for i, v := range verdicts {
		objects[i] = jsonObject{
			APIVersion: v.Object.APIVersion,
			Kind:       v.Object.Kind,
			Namespace:  v.Object.Metadata.Namespace,
			Name:       v.Object.Metadata.Name,
			Status:     v.Status,
			Reason:     v.Reason,
			URN:        v.URN,
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int          `json:"schemaVersion"`
		Source        string       `json:"source"`
		Objects       []jsonObject `json:"objects"`
	}{schemaVersion, source, objects})
}
