package route53test_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	"github.com/r53plan/r53plan/internal/zonetest"
)

func TestRecordedReplies(t *testing.T) {
	// Regions keep being added, so the server takes any that is well formed.
	unknownRegion := map[string]bool{"latency-region-enum": true, "geoproximity-awsregion-value": true}
	replies, err := zonetest.Replies("../testdata/replies")
	check(t, err)
	for _, r := range replies {
		t.Run(r.ID, func(t *testing.T) {
			server := route53test.Start(t)
			f := fixture{server, t, server.Client(), zonetest.ID}
			check(t, f.CreateZoneWithID(f.id, zonetest.Name))
			if r.Private {
				check(t, f.MakePrivate(f.id))
			}
			var changes []types.Change
			for _, set := range r.Sets {
				changes = append(changes, create(set))
			}
			err := f.send(changes...)
			if r.Code == "" || unknownRegion[r.ID] {
				check(t, err)
				return
			}
			wantError(t, err, r.Code, r.Message)
		})
	}
}
