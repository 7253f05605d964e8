package shop;

/** The day's takings. */
public class Ledger {
    private long cents;
    private boolean open;

    public void open() { open = true; }

    public void archive() { cents = 0; }

    public long balance() { return cents; }

    public void redo() { open = false; }

    public void rename(String name) { }

    /** Adds a payment to the takings. */
    public void recordPayment(long amount) { cents += amount; }

    public void reconcile() { open = false; }
}
