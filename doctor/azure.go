package doctor

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// azurePath returns a resource's ID in one letter case if that is a path in Azure's tree of objects, or "".
func azurePath(r *snapshot.Resource) string {
	pkg := r.Package()
	isAzure := pkg == "azure" || pkg == "azure-native"
	if !isAzure || !r.Custom || !strings.HasPrefix(r.ID, "/") {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(r.ID), "/")
}

// deletedForReplacement reports whether the object at the entry's ID is gone. An association has the ID of one of
// the objects that it joins, and a setting of the whole subscription has the subscription's.
func deletedForReplacement(r *snapshot.Resource) bool {
	borrowsID := strings.HasSuffix(r.Type, "Association") || strings.Count(r.ID, "/") < 4
	wasDeleted := r.PendingReplacement && r.IsManaged() && !r.RetainOnDelete
	return wasDeleted && !borrowsID
}

func standsForLiveObject(r *snapshot.Resource) bool { return !r.PendingReplacement && !r.Delete }

// findDeletedAzureObjects returns, by path, the entries whose objects were deleted and not created again.
func (s *scan) findDeletedAzureObjects() map[string]*snapshot.Resource {
	deleted := map[string]*snapshot.Resource{}
	for _, r := range s.Resources {
		if deletedForReplacement(r) && azurePath(r) != "" {
			deleted[azurePath(r)] = r
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	// Where a live entry has the same ID, the deleted one may have been only a setting of that object.
	for _, r := range s.Resources {
		if standsForLiveObject(r) && !strings.HasSuffix(r.Type, "Association") {
			delete(deleted, azurePath(r))
		}
	}
	return deleted
}

// deepestAzurePath bounds the segments of an ID that are looked at. Real ones have fewer than twenty.
const deepestAzurePath = 32

// enclosing returns the outermost of the objects that a path lies under, or nil.
func enclosing(objects map[string]*snapshot.Resource, path string) *snapshot.Resource {
	end := 0
	for range deepestAzurePath {
		next := strings.IndexByte(path[end:], '/')
		if next < 0 {
			break
		}
		if r := objects[path[:end+next]]; r != nil {
			return r
		}
		end += next + 1
	}
	return nil
}

// reportDeletedAzureChildren covers the objects that Azure deleted with their parent, without Pulumi's knowledge.
func reportDeletedAzureChildren(p *pass) {
	deleted := p.findDeletedAzureObjects()
	if len(deleted) == 0 {
		return
	}
	for _, r := range p.Resources {
		outer := enclosing(deleted, azurePath(r))
		if outer == nil || !r.IsManaged() || !standsForLiveObject(r) {
			continue
		}
		p.report(at(r, "id"), Finding{
			Cause:   "Azure deleted objects along with " + string(outer.URN),
			Message: "by its ID, this object was inside " + outer.Parts.Name + ", so Azure deleted them together",
			Effect:  "Pulumi believes that the object still exists, so the next update does not create it again.",
			Advice: "Run `pulumi refresh`, which drops the entry. " +
				"Then run `pulumi up`, which creates the object again.",
		})
	}
}
