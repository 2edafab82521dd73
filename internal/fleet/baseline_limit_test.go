package fleet

import (
	"errors"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

func TestABaselineWithTooManyEntriesIsRefused(t *testing.T) {
	_, err := ParseBaseline([]byte(`{"version":1,"findings":[` + strings.Repeat("{},", jsonscan.MaxItems) + "{}]}"))
	if _, isPastLimit := errors.AsType[*jsonscan.LimitError](err); !isPastLimit {
		t.Errorf("the error is %v", err)
	}
}
