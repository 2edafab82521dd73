package doctor_test

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestObjectsUnderADeletedAzureObject(t *testing.T) {
	const zoneID = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/dnszones/example.com"
	scene := func(change func(s builder, zone, record *resource)) func(builder) {
		return func(s builder) {
			zone := s.Custom("azure:dns/zone:Zone", "zone", zoneID, nil, nil)
			zone.PendingReplacement = true
			change(s, zone, s.Custom("azure-native:dns:RecordSet", "www", zoneID+"/A/www", nil, nil))
		}
	}
	const (
		alone = "warning pending-replacement pendingReplacement none"
		both  = alone + "; warning pending-replacement id none"
	)
	check(t, []scenario{
		{"a record", scene(func(builder, *resource, *resource) {}), both},
		{"another letter case", scene(func(_ builder, _, r *resource) {
			r.ID = statetest.ID(strings.ToUpper(string(r.ID)))
		}), both},
		{"a resource group", scene(func(_ builder, z, _ *resource) { z.ID = "/subscriptions/s/resourceGroups/g" }),
			both},
		{"a longer name", scene(func(_ builder, _, r *resource) { r.ID = zoneID + ".au/A/www" }), alone},
		{"a record that waits too", scene(func(_ builder, _, r *resource) { r.PendingReplacement = true }), alone},
		{"a zone that was retained", scene(func(_ builder, z, _ *resource) { z.RetainOnDelete = true }), alone},
		{"a setting of the subscription", scene(func(_ builder, z, _ *resource) { z.ID = "/subscriptions/s" }), alone},
		{"a setting of a live zone", scene(func(s builder, _, _ *resource) {
			s.Custom("azure-native:dns:Zone", "owner", zoneID, object{"zoneName": "example.com"}, nil)
		}), alone},
		{"an association", func(s builder) {
			s.Custom("azure:network/subnetRouteTableAssociation:SubnetRouteTableAssociation", "a", zoneID, nil, nil).
				PendingReplacement = true
			s.Custom("azure-native:dns:RecordSet", "www", zoneID+"/A/www", nil, nil)
		}, alone},
		{"another cloud", func(s builder) {
			s.Custom(unknown, "a", zoneID, nil, nil).PendingReplacement = true
			s.Custom(unknown, "b", zoneID+"/b", nil, nil)
		}, alone},
	})
}
