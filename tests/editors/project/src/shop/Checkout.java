package shop;

class Checkout {
    void payByPhone(Ledger ledger, long amount) {
        ledger.open();

    }
}
