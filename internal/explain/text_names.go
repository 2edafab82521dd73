package explain

import "github.com/stack-doctor/stack-doctor/internal/explain/preview"

func mayKeepItsName(*preview.Step) bool { return true }
