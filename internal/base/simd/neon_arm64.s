//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func lastIndexByteNEON(b []byte, c byte) int
// b has at least 16 bytes: the last block read overlaps the one before.
TEXT ·lastIndexByteNEON(SB), NOSPLIT, $0-40
	MOVD  b_base+0(FP), R1
	MOVD  b_len+8(FP), R0
	MOVBU c+24(FP), R2
	VDUP  R2, V0.B16

block:
	SUBS  $16, R0
	CSEL  LT, ZR, R0, R0
	ADD   R0, R1, R2
	VLD1  (R2), [V1.B16]
	VCMEQ V0.B16, V1.B16, V1.B16
	VMOV  V1.D[1], R3
	CBNZ  R3, upper
	VMOV  V1.D[0], R3
	CBNZ  R3, lower
	CBNZ  R0, block
	MOVD  $-1, R0
	MOVD  R0, ret+32(FP)
	RET

upper:
	ADD $8, R0

lower:
	CLZ  R3, R3
	ADD  $7, R0
	SUB  R3>>3, R0
	MOVD R0, ret+32(FP)
	RET

// The searches take 32 positions at a time from R0, and at least that many in
// all. R2 is the start of the last block, which overlaps the one before.

// LOAD reads a probe's bytes into V26 and V27.
#define LOAD(base) \
	ADD  R0, base, R4; \
	VLD1 (R4), [V26.B16, V27.B16]

// HALF goes to found if a byte in half i of v is set, and else passes its 8 positions.
#define HALF(half) \
	VMOV half, R4;  \
	CBNZ R4, found; \
	ADD  $8, R0

// FINISH sets R0 to the first position with a byte set in V24 and V25, or goes on at block, or gives -1.
#define FINISH \
	VORR V24.B16, V25.B16, V26.B16; \
	VMOV V26.D[0], R4;              \
	VMOV V26.D[1], R5;              \
	ORR  R4, R5;                    \
	CBNZ R5, locate;                \
	CMP  R2, R0;                    \
	BEQ  none;                      \
	ADD  $32, R0;                   \
	CMP  R2, R0;                    \
	CSEL GT, R2, R0, R0;            \
	B    block;                     \
locate:                             \
	HALF(V24.D[0]);                 \
	HALF(V24.D[1]);                 \
	HALF(V25.D[0]);                 \
	VMOV V25.D[1], R4;              \
found:                              \
	RBIT R4, R4;                    \
	CLZ  R4, R4;                    \
	ADD  R4>>3, R0;                 \
	B    done;                      \
none:                               \
	MOVD $-1, R0;                   \
done:

// NEEDLE loads a Probe: where its bytes start, its Byte and its Ignore.
#define NEEDLE(i, base, want, ignore) \
	MOVBU (i*Probe__size+Probe_Offset)(R3), base; \
	ADD   R1, base;                               \
	MOVBU (i*Probe__size+Probe_Byte)(R3), R4;     \
	VDUP  R4, want;                               \
	MOVBU (i*Probe__size+Probe_Ignore)(R3), R4;   \
	VDUP  R4, ignore

#define EQUAL(base, want, ignore, first, second) \
	LOAD(base);                     \
	VORR  ignore, V26.B16, V26.B16; \
	VORR  ignore, V27.B16, V27.B16; \
	VCMEQ want, V26.B16, first;     \
	VCMEQ want, V27.B16, second

#define KEEP \
	VAND V26.B16, V24.B16, V24.B16; \
	VAND V27.B16, V25.B16, V25.B16

// func needleNEON(n *Needle, text *byte, positions int) int
TEXT ·needleNEON(SB), NOSPLIT, $0-32
	MOVD n+0(FP), R3
	MOVD text+8(FP), R1
	MOVD positions+16(FP), R2
	NEEDLE(0, R8, V0.B16, V1.B16)
	NEEDLE(1, R9, V2.B16, V3.B16)
	NEEDLE(2, R10, V4.B16, V5.B16)
	MOVD ZR, R0
	SUB  $32, R2

block:
	EQUAL(R8, V0.B16, V1.B16, V24.B16, V25.B16)
	EQUAL(R9, V2.B16, V3.B16, V26.B16, V27.B16)
	KEEP
	EQUAL(R10, V4.B16, V5.B16, V26.B16, V27.B16)
	KEEP
	FINISH
	MOVD R0, ret+24(FP)
	RET

// TEDDY loads a probe: where its bytes start, and its two tables from R5 on.
#define TEDDY(i, base, low, high) \
	MOVD   (Teddy_offsets+8*i)(R3), base; \
	ADD    R1, base;                      \
	VLD1.P 32(R5), [low, high]

// BUCKETS sets out to the buckets that both tables give the bytes in text. V31 masks a nibble.
#define BUCKETS(text, low, high, out) \
	VUSHR $4, text, V28.B16;        \
	VAND  V31.B16, text, text;      \
	VTBL  V28.B16, [high], V28.B16; \
	VTBL  text, [low], text;        \
	VAND  V28.B16, text, out

#define LOOKUP(base, low, high, first, second) \
	LOAD(base);                         \
	BUCKETS(V26.B16, low, high, first); \
	BUCKETS(V27.B16, low, high, second)

// NARROW applies probe i, unless there are only i.
#define NARROW(i, base, low, high) \
	CMP $i, R6;                                \
	BEQ test;                                  \
	LOOKUP(base, low, high, V26.B16, V27.B16); \
	KEEP

// func teddyNEON(s *Teddy, text *byte, positions int) int
TEXT ·teddyNEON(SB), NOSPLIT, $0-32
	MOVD  s+0(FP), R3
	MOVD  text+8(FP), R1
	MOVD  positions+16(FP), R2
	MOVD  Teddy_probes(R3), R6
	ADD   $Teddy_nibbles, R3, R5
	TEDDY(0, R8, V0.B16, V1.B16)
	TEDDY(1, R9, V2.B16, V3.B16)
	TEDDY(2, R10, V4.B16, V5.B16)
	TEDDY(3, R11, V6.B16, V7.B16)
	TEDDY(4, R12, V8.B16, V9.B16)
	TEDDY(5, R13, V10.B16, V11.B16)
	VMOVI $15, V31.B16
	MOVD  ZR, R0
	SUB   $32, R2

block:
	LOOKUP(R8, V0.B16, V1.B16, V24.B16, V25.B16)
	NARROW(1, R9, V2.B16, V3.B16)
	NARROW(2, R10, V4.B16, V5.B16)
	NARROW(3, R11, V6.B16, V7.B16)
	NARROW(4, R12, V8.B16, V9.B16)
	NARROW(5, R13, V10.B16, V11.B16)

test:
	FINISH
	MOVD R0, ret+24(FP)
	RET

// MEMBERS turns each byte of text into its lane's bit if it is in the set, or else zero.
#define MEMBERS(text) \
	VORR   text, V4.B16, V4.B16;             \
	VUSHR  $3, text, V5.B16;                 \
	VAND   V3.B16, text, text;               \
	VTBL   V5.B16, [V0.B16, V1.B16], V5.B16; \
	VTBL   text, [V2.B16], text;             \
	VCMTST V5.B16, text, text;               \
	VAND   V2.B16, text, text

// func classifyNEON(dst []uint64, text *byte, set *[4]uint64) bool
TEXT ·classifyNEON(SB), NOSPLIT, $0-41
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R2
	MOVD  text+24(FP), R1
	MOVD  set+32(FP), R3
	VLD1  (R3), [V0.B16, V1.B16]
	MOVD  $0x8040201008040201, R4
	VDUP  R4, V2.D2               // a bit for each lane, and for a byte's low three bits
	VMOVI $7, V3.B16
	VMOVI $0, V4.B16              // OR of the text

block:
	VLD1.P 64(R1), [V16.B16, V17.B16, V18.B16, V19.B16]
	MEMBERS(V16.B16)
	MEMBERS(V17.B16)
	MEMBERS(V18.B16)
	MEMBERS(V19.B16)
	VADDP  V17.B16, V16.B16, V16.B16
	VADDP  V19.B16, V18.B16, V18.B16
	VADDP  V18.B16, V16.B16, V16.B16
	VADDP  V16.B16, V16.B16, V16.B16
	VST1.P [V16.B8], 8(R0)
	SUB    $1, R2
	CBNZ   R2, block
	VMOV   V4.D[0], R4
	VMOV   V4.D[1], R5
	ORR    R4, R5
	TST    $0x8080808080808080, R5
	CSET   NE, R4
	MOVB   R4, ret+40(FP)
	RET
