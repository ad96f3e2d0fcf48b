package zonetest

import (
	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/strictzone"
)

// Judge returns an empty strict zone that knows AWS's own zones, as the fake's do.
func Judge(name, id string) *strictzone.Zone {
	z := strictzone.New(name, id)
	z.ServiceDomain, z.ServiceZoneID, z.CurrentZoneID = awsalias.Domain, awsalias.CertainZoneID, awsalias.Current
	return z
}
