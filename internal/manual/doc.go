// Package manual has the tests of README.md and docs: their Go code is code that the module
// compiles, and their links lead somewhere.
package manual
