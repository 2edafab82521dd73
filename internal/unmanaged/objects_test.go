package unmanaged

import (
	"errors"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

func TestTheItemsOfAllListsCountTowardsOneLimit(t *testing.T) {
	half := `{"kind":"List","skipped":[` + strings.Repeat("0,", jsonscan.MaxItems/2) + "0]}\n"
	if _, err := ParseObjects([]byte(half)); err != nil {
		t.Errorf("half of the limit is refused: %v", err)
	}
	_, err := ParseObjects([]byte(half + half))
	if _, isPastLimit := errors.AsType[*jsonscan.LimitError](err); !isPastLimit {
		t.Errorf("the error is %v", err)
	}
}

func TestInvalidYAMLIsRefusedWithItsCause(t *testing.T) {
	_, err := ParseObjects([]byte("apiVersion: v1\nmetadata:\n\tname: hunter2\n"))
	if err == nil || !strings.Contains(err.Error(), "line 3 has a tab") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error is %v", err)
	}
}
