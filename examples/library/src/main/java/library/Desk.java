package library;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Where books are lent and brought back. */
public class Desk {
    private final Map<String, Loan> loans = new HashMap<>();
    private final Lock lock = new ReentrantLock();

    public boolean lend(Book book, String reader, LocalDate today) {
        lock.lock();
        try {
            if (loans.containsKey(book.isbn())) {
                return false;
            }
            loans.put(book.isbn(), new Loan(book, reader, today.plusWeeks(3)));
            return true;
        } finally {
            lock.unlock();
        }
    }

    public void forget(String reader) {
        Iterator<Loan> open = loans.values().iterator();
        while (open.hasNext()) {
            Loan loan = open.next();
            if (loan.getReader().equals(reader)) {
                open.remove();
            }
        }
    }

    public List<String> reminders(LocalDate today) {
        List<String> reminders = new ArrayList<>();
        for (Loan loan : loans.values()) {
            if (loan.isOverdue(today)) {
                long days = loan.daysLate(today);
                reminders.add(loan.getBook().title() + " is " + days + " days late");
            }
        }
        return reminders;
    }
}
