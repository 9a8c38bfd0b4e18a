//! All of a text's errors are found at once.

use crate::document;

fn error_lines(text: &str) -> Vec<usize> {
    document(text).diagnostics().iter().map(|fault| fault.line.unwrap_or(0)).collect()
}

#[test]
fn a_bad_line_hides_no_other_and_has_no_echo() {
    let cases: [(&str, &[usize]); 10] = [
        ("A: x\n[rules]\nlet a = A[x]\n[rules]\nlet a = A[x]\nlet A = a\nA[y]", &[5, 6, 7]),
        (
            "A: 5..1\nB: x, x\nC: y\n[rules]\nA[1] -> B[x]\nC[z]\nD[y]\n[cover]\nstrength 3",
            &[1, 2, 6, 7],
        ),
        ("Size S, M\nB: x\n[rules]\nSize[S] -> B[x]\nB[y]", &[1, 5]),
        ("A: x\n[rules]\nnever bad\nlet bad = A[y]\nbad or A[x]\nA[z]", &[4, 6]),
        (
            "A: x\n[rules]\nA[y] and\n  A[x] ->\n  A[x]\nif A[w]\nthen A[x]\nA[x\nA[z]",
            &[3, 6, 8, 9],
        ),
        (
            "P: <S>\nQ: <S>\n[structure S]\nA: x\nB: 2..1\n[rules S]\nA[y]\nB[1]\n[rules]\nP.B[1]",
            &[5, 7],
        ),
        ("A: x\n[paramters]\nB: y\n[rules]\nB[y]\nA[y]", &[2, 6]),
        (
            "A: x\n[outputs]\nFee:\nif A[x] then Fee = 1\nif A[x] then Fe = 1\n[steps]\nGo: Fee, Z",
            &[3, 5],
        ),
        ("A: x\n[rules]\nB: y\nB[y] -> A[x]", &[3]),
        ("A: x, y\nN: 1, 2\n[rules]\nA[x] >> N\nN + 1 > 2\nN * 2 > 2\nA[q]", &[5, 6, 7]),
    ];
    for (text, lines) in cases {
        assert_eq!(error_lines(text), lines, "{text}");
    }
}

#[test]
fn arithmetic_past_a_limit_is_an_error_and_not_text() {
    let deep = format!("A+{}1", "-".repeat(500));
    let long = format!("A+{}", "9".repeat(99));
    for formula in [deep, long] {
        assert_eq!(error_lines(&format!("A: 1, 2\n[outputs]\nFee: {formula}")), [3]);
    }
}

#[test]
fn text_that_speaks_of_a_limit_is_text() {
    assert_eq!(error_lines("A: 1, 2\n[outputs]\nNote: A-the limit is near"), [0; 0]);
}
