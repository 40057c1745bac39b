use super::*;

/// Checks lines in which `«` and `»` stand around each secret.
fn check(lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let text = line.replace(['«', '»'], "");
        let mut marked = text.clone();
        for secret in find(text.as_bytes()).into_iter().rev() {
            marked.insert(secret.end, '»');
            marked.insert(secret.start, '«');
        }
        assert_eq!(marked, line);
    }
}

#[test]
fn keys_announce_secrets() {
    check(
        r#"
        login user=ana password=«qwerty123» ok
        (password=«p@ss!wo,rd», user=ana)
        DB_PASS=«plain» s3_secret_key: «abc/Def+ghi=» apiKey = «word»
        Server=db;Pwd=«two»;Timeout=3
        {"password":"«two words»","token": «12345678»,"user":"ana"}
        {"log":"{\"client_secret\":\"«abc»\"}\n"}
        {'passwd' => b'«a\'b»'} <password>«abc»</password> password=[«a b»]
        GET /a?id=3&access_token=«abc»&sig=«x%2By»&page=2 HTTP/1.1
        "#,
    );
}

#[test]
fn sentences_announce_secrets() {
    check(
        r#"
        connecting with password «swordfish»
        with password «swordfish» failed
        tried password «swordfish» for ana
        the password is «swordfish».
        Password: «swordfish» accepted
        refreshed token «a81Xk2» using secret «rosebud»
        CREATE USER ana IDENTIFIED BY '«abc»'; ALTER ROLE bo PASSWORD '«def»'
        "#,
    );
}

#[test]
fn headers_urls_and_commands_have_secrets() {
    check(
        r#"
        sent Bearer «abcdefghijklmnop» to the server
        Authorization: Basic «YW5hOmFiYw==» Accept: text
        {"authorization":"Token «abc»"} X-Api-Key: «abcdef»
        Cookie: «a=1; session=abc» sent
        postgres://«ana:p/w#d»@db:5432/shop https://«x7Kq9mZ2»@git.example.org
        run --password «abc» --token=«def» ["--api-key", "«ghi»"]
        mysql -u root -p«abc» shop; curl --user ana:«def» host; sshpass -p «ghi» ssh
        "#,
    );
}

#[test]
fn some_secrets_are_known_by_their_spelling() {
    // In pieces, so that no scanner takes this file for a leak.
    for (prefix, body) in [
        ("AKIA", "ABCDEFGHIJKLMNOP"),
        ("ghp_", "abcdefghijABCDEFGHIJ0123456789abcdef"),
        ("xoxb-", "12345-67890-abcdefghijkl"),
        ("eyJ", "hbGciOiJub25lIn0.eyJhIjoxfQ.a--b_c"),
    ] {
        check(&format!("got «{prefix}{body}». Done"));
    }
    check(
        "paid with «4111111111111111», «5555 5555 5555 4444» and «3782-822463-10005»
        mail to <«ana.b+x@mail.example.org»>, «zoë@example.de» and ?to=«bo%40example.org»
        «MIIEvQIBADANBgkqhkiG9w0BAQEFAASC+BKcwggSjAgEAAoIBAQ/C7VJTUt9Us8c»",
    );
    let dashes = "-----";
    check(&format!(
        "{dashes}BEGIN EC PRIVATE KEY{dashes} «abc def» {dashes}END EC PRIVATE KEY{dashes}"
    ));
}

#[test]
fn ordinary_text_has_none() {
    check(
        r#"
        Failed password for root from 10.0.0.1; password authentication failed
        password changed, token expired, password is incorrect, using password: YES
        token bucket is empty; secret "db-users" not found; token: number of accessors
        password= user=ana token=null max_token=4096 tokens=12345678 pass=3 auth=basic
        PWD=/home/ana key=orders:17 cache_key=abc123 cannot read /etc/passwd: denied
        commit 9fceb02d0ae598e95dc970b74767f19372d61af8 id=550e8400-e29b-41d4-a716-446655440000
        blk_4111111111111111 4111111111111112 1798909279982 0.4111111111111111
        getty@tty1.service react@18.2.0 ana@laptop git@example.org:a/b Proxy@1bd0
        http://host:80/a@b ftp://ana@host/ docker run -u 1000:1000 -p 80:80 img
        npm_config_user_agent basic checks passed token=Token{af0 Record}
        /usr/local/share/Applications/SomethingLong/Contents/Resources
        "#,
    );
}

#[test]
fn colours_hide_no_secret() {
    let shown = Secrets::Masked.shown(b"\x1b[3mpassword\x1b[0m=\x1b[2mabc\x1b[0m ok");
    assert_eq!(*shown, *b"password=*** ok");
}
