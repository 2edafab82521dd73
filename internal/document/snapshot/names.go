package snapshot

// CheckpointName returns the name of the stack that a checkpoint was stored for, and "" for an export.
// Pulumi writes it without looking at the URNs.
func (s *Snapshot) CheckpointName() string {
	if !s.Checkpoint {
		return ""
	}
	if name := s.document.Get("stack"); name.Exists() {
		return name.Text()
	}
	return s.document.Get("checkpoint", "stack").Text()
}

// IsField reports whether Pulumi knows a key of a resource. An import drops any other.
func IsField(key string) bool { return fieldIndex(key, 0) >= 0 }
