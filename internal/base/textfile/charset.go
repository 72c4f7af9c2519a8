package textfile

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Charset returns the encoding that a label of the WHATWG Encoding Standard names, or nil.
// The labels of its "replacement" encoding, which decodes nothing, name none here.
// It stands in for x/text's htmlindex, whose tables every run of adze would have to build.
func Charset(label string) encoding.Encoding {
	label = strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(strings.TrimSpace(label)))
	for _, c := range charsets() {
		if label != "" && strings.Contains(" "+c.labels+" ", " "+label+" ") {
			if table, ok := c.encoding.(*charmap.Charmap); ok {
				return withControls{table}
			}
			return c.encoding
		}
	}
	return nil
}

// withControls decodes the bytes 0x80 to 0x9F that a table leaves out as the standard does: as themselves.
type withControls struct{ *charmap.Charmap }

func (t withControls) NewDecoder() *encoding.Decoder { return &encoding.Decoder{Transformer: t} }

func (withControls) Reset() {}

func (t withControls) Transform(dst, src []byte, _ bool) (nDst, nSrc int, err error) {
	for i, c := range src {
		r := t.DecodeByte(c)
		if r == utf8.RuneError && c < 0xA0 {
			r = rune(c)
		}
		if nDst+utf8.RuneLen(r) > len(dst) {
			return nDst, i, transform.ErrShortDst
		}
		nDst += utf8.EncodeRune(dst[nDst:], r)
	}
	return nDst, len(src), nil
}

type charset struct {
	encoding encoding.Encoding
	labels   string // without - and _
}

func charsets() []charset {
	return []charset{
		{unicode.UTF8, "utf8 unicode11utf8 unicode20utf8 xunicode20utf8"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf16 utf16le ucs2 unicode csunicode unicodefeff iso10646ucs2"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "utf16be unicodefffe"},
		{charmap.Windows1250, "windows1250 cp1250 xcp1250"},
		{charmap.Windows1251, "windows1251 cp1251 xcp1251"},
		{charmap.Windows1252, "windows1252 cp1252 xcp1252 iso88591 iso88591:1987 latin1 l1 csisolatin1 isoir100 cp819 ibm819 ascii usascii ansix3.41968"},
		{charmap.Windows1253, "windows1253 cp1253 xcp1253"},
		{charmap.Windows1254, "windows1254 cp1254 xcp1254 iso88599 iso88599:1989 latin5 l5 csisolatin5 isoir148"},
		{charmap.Windows1255, "windows1255 cp1255 xcp1255"},
		{charmap.Windows1256, "windows1256 cp1256 xcp1256"},
		{charmap.Windows1257, "windows1257 cp1257 xcp1257"},
		{charmap.Windows1258, "windows1258 cp1258 xcp1258"},
		{charmap.Windows874, "windows874 dos874 iso885911 tis620"},
		{charmap.ISO8859_2, "iso88592 iso88592:1987 latin2 l2 csisolatin2 isoir101"},
		{charmap.ISO8859_3, "iso88593 iso88593:1988 latin3 l3 csisolatin3 isoir109"},
		{charmap.ISO8859_4, "iso88594 iso88594:1988 latin4 l4 csisolatin4 isoir110"},
		{charmap.ISO8859_5, "iso88595 iso88595:1988 cyrillic csisolatincyrillic isoir144"},
		{charmap.ISO8859_6, "iso88596 iso88596:1987 iso88596e iso88596i csiso88596e csiso88596i arabic csisolatinarabic asmo708 ecma114 isoir127"},
		{charmap.ISO8859_7, "iso88597 iso88597:1987 greek greek8 csisolatingreek ecma118 elot928 isoir126 suneugreek"},
		{charmap.ISO8859_8, "iso88598 iso88598:1988 iso88598e csiso88598e hebrew csisolatinhebrew isoir138 visual"},
		{charmap.ISO8859_8I, "iso88598i csiso88598i logical"},
		{charmap.ISO8859_10, "iso885910 latin6 l6 csisolatin6 isoir157"},
		{charmap.ISO8859_13, "iso885913"},
		{charmap.ISO8859_14, "iso885914"},
		{charmap.ISO8859_15, "iso885915 l9 csisolatin9"},
		{charmap.ISO8859_16, "iso885916"},
		{charmap.CodePage866, "ibm866 cp866 866 csibm866"},
		{charmap.KOI8R, "koi8r koi8 koi cskoi8r"},
		{charmap.KOI8U, "koi8u koi8ru"},
		{charmap.Macintosh, "macintosh mac xmacroman csmacintosh"},
		{charmap.MacintoshCyrillic, "xmaccyrillic xmacukrainian"},
		{charmap.XUserDefined, "xuserdefined"},
		{simplifiedchinese.GBK, "gbk xgbk gb2312 gb231280 csgb2312 chinese csiso58gb231280 isoir58"},
		{simplifiedchinese.GB18030, "gb18030"},
		{traditionalchinese.Big5, "big5 big5hkscs cnbig5 csbig5 xxbig5"},
		{japanese.ShiftJIS, "shiftjis sjis xsjis csshiftjis ms932 mskanji windows31j"},
		{japanese.EUCJP, "eucjp xeucjp cseucpkdfmtjapanese"},
		{japanese.ISO2022JP, "iso2022jp csiso2022jp"},
		{korean.EUCKR, "euckr cseuckr korean windows949 ksc5601 ksc56011987 ksc56011989 csksc56011987 isoir149"},
	}
}
