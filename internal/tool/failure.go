package tool

import "adze/internal/base/fault"

// A Failure is an error within a result.
type Failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// FailureOf returns err as a part of a result.
func FailureOf(err error) Failure { return Failure{fault.CodeOf(err), err.Error()} }
